// The package as users install it, by the commands of docs/install.md. npm may exit 0 and leave nothing that runs.
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { fixture, pdf, QUARTERS } from './support/draw.ts';
import { fates, ROOT, serving, test } from './support/world.ts';

const INSTALL_MS = 600_000;
const SOURCES = ['src', 'scripts', 'engine', 'package.json', 'package-lock.json', 'tsconfig.json', '.gitignore'];
const [FROM_GIT, FROM_TARBALL] = readFileSync(join(ROOT, 'docs/install.md'), 'utf8').match(/(?<=```sh\n)[^`]+/g);

test.for([
  ['a git URL', FROM_GIT],
  ['a tarball', FROM_TARBALL],
])(
  'from %s, the installed command does the main job and reads text',
  { timeout: INSTALL_MS },
  async ([, commands], { world }) => {
    const [clone, prefix] = [join(world.home, 'clone'), join(world.home, 'global')];
    for (const source of SOURCES) cpSync(join(ROOT, source), join(clone, source), { recursive: true });
    const outsideNpm = Object.entries(process.env).filter(
      ([name]) => !/^npm_(config_(global|local)_prefix|package|lifecycle)/.test(name),
    );
    const env = { ...Object.fromEntries(outsideNpm), npm_config_prefix: prefix };
    const commit = 'git init -q && git add . && git -c user.name=mur -c user.email=mur@example.com commit -qm mur';
    await promisify(execFile)('sh', ['-ec', `${commit}\n${commands}`], { cwd: clone, env });
    rmSync(clone, { recursive: true });

    const mur = async (...args) =>
      (await promisify(execFile)(join(prefix, 'bin/mur'), args, { env: world.env, cwd: world.pics })).stdout;
    world.model();
    await mur('agent', 'create', 'eye');
    await mur('agent', 'perm', 'allow-read', 'eye', world.pics);
    world.file('a.heic', fixture('srgb.heic'));
    world.file('b.pdf', pdf([{ colours: QUARTERS, word: 'hello' }]));
    expect(fates(JSON.parse(await mur('agent', 'send', 'eye', 'Compare a.heic and b.pdf')))).toEqual([
      'delivered',
      'delivered',
    ]);
    expect(await mur('look', 'What?', 'a.heic')).toBe('An answer.\n');
    expect(await mur('text', 'b.pdf')).toBe('hello\n');

    // With an empty cache and a hub that has nothing, the fallback reader is installed from the package's own lockfile.
    const hub = await serving((_, response) => response.writeHead(404).end());
    // npm keeps the caller's home, for its settings.
    world.env = {
      ...world.env,
      ...env,
      MUR_HOME: world.murPath(),
      MUR_CACHE: join(world.home, 'cache'),
      HF_ENDPOINT: hub,
    };
    const text = await mur('text', join(ROOT, 'examples/receipts/scan.png')).finally(() => mur('model', 'unload'));
    expect(text).toContain('JUNIPER MARKET');
  },
);
