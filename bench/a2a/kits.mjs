// Fetches and runs A2A's official conformance kits. Needs git and Python 3.11.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed, run } from '../speed/baselines/setup.mjs';

const REPOSITORY = process.env.A2A_TCK ?? 'https://github.com/a2aproject/a2a-tck';
/** These connect to ports of their own choice, and mur has no TLS for them to test. */
const TLS_TESTS = ['*transport_security*', '*certificate_validation*', '*tls_configuration*'];

/** Each run gives pytest's arguments, from the agent's address with the token added (`open`) and without (`guarded`). */
export const KITS = {
  '1.0': {
    commit: '357c4a87afa2818731590647cccbea31c31733a2',
    runs: ({ open }) => [['tests/compatibility', `--sut-host=${open}`, '--transport=jsonrpc']],
  },
  0.3: {
    commit: 'eb1f804c27ea25db8805264d9ed2d7ca077a7776',
    runs: ({ open, guarded }) => {
      const all = ['tests/mandatory', 'tests/optional', '--test-scope=all'];
      const left = TLS_TESTS.map((glob) => `--ignore-glob=${glob}`);
      return [
        [...all, ...left, `--sut-url=${open}`, '-k', 'not auth'],
        [...all, ...left, `--sut-url=${guarded}`, '-k', 'auth'],
      ];
    },
  },
};

/** Gives the kit's folder. Its example addresses are changed to `elsewhere`, so that no case names another host. */
export function prepare(version, elsewhere) {
  const { commit } = KITS[version];
  const folder = installed(`a2a-tck-${commit.slice(0, 7)}`, (path) => {
    rmSync(path, { recursive: true, force: true });
    run('git', 'clone', '--quiet', '--no-checkout', REPOSITORY, path);
    run('git', '-C', path, 'checkout', '--quiet', commit);
    run('python3', '-m', 'venv', join(path, '.venv'));
    run(join(path, '.venv/bin/pip'), 'install', '--quiet', '--editable', path, 'pytest-json-report');
  });
  run('git', '-C', folder, 'checkout', '--quiet', '--', '.');
  for (const part of ['tests', 'tck']) {
    for (const name of readdirSync(join(folder, part), { recursive: true }).filter((it) => it.endsWith('.py'))) {
      const path = join(folder, part, name);
      const source = readFileSync(path, 'utf8')
        .replace(/(https|invalid):\/\/((test\.)?example|url)\.com/g, (_, scheme) =>
          scheme === 'invalid' ? elsewhere.replace('http', scheme) : elsewhere,
        )
        .replaceAll('"0.0.0.0"', '"127.0.0.1"');
      writeFileSync(path, source);
    }
  }
  return folder;
}

/** Gives each case as `{name, outcome, isMust, why}`. What pytest prints goes to `log`. */
export async function pytest(folder, args, log) {
  const report = join(folder, 'report.json');
  rmSync(report, { force: true });
  const output = openSync(log, 'a');
  const child = spawn(
    join(folder, '.venv/bin/python'),
    ['-m', 'pytest', ...args, '--tb=short', '-q', '-rs', '--json-report', `--json-report-file=${report}`],
    { cwd: folder, env: { PATH: process.env.PATH }, stdio: ['ignore', output, output] },
  );
  const [code] = await once(child, 'exit');
  // 1 means that cases failed, and anything else that pytest itself did.
  if (code !== 0 && code !== 1) throw new Error(`pytest exited ${code}. See ${log}`);
  return JSON.parse(readFileSync(report, 'utf8')).tests.map(({ nodeid, outcome, keywords, setup, call }) => ({
    name: nodeid.replace(/^.*?(?=test_\w+\.py)/, ''),
    outcome: outcome === 'error' ? 'failed' : outcome,
    isMust: keywords.includes('must') || nodeid.startsWith('tests/mandatory'),
    why: (call ?? setup).crash?.message,
  }));
}
