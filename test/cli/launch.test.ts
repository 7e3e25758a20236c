// The launcher's cache of compiled code.
import { copyFileSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { ROOT, test } from '../support/world.ts';

/** An install of its own, which has no cache yet. */
function freshInstall(world) {
  const root = join(world.home, 'install');
  mkdirSync(join(root, 'dist'), { recursive: true });
  copyFileSync(join(ROOT, 'dist/mur.cjs'), join(root, 'dist/mur.cjs'));
  for (const name of ['package.json', 'node_modules', 'dist/commands', 'dist/decoder.js']) {
    symlinkSync(join(ROOT, name), join(root, name));
  }
  return root;
}

test("a command that changes V8's flags leaves a cache that the next one takes", async ({ world }) => {
  const root = freshInstall(world);
  const args = ['text', world.file('a.pdf', typedPdf(['One', 'Two', 'Three']))];
  const cacheAfterRun = async () => {
    const { stdout, stderr } = await world.mur(args, { script: join(root, 'dist/mur.cjs') });
    expect([stdout, stderr.replace(/^Reading pages.*\n/gm, '')]).toEqual(['One\n\fTwo\n\fThree\n', '']);
    const folder = join(root, 'dist/compiled');
    return statSync(join(folder, readdirSync(folder)[0])).ino;
  };
  expect(await cacheAfterRun()).toBe(await cacheAfterRun());
});

test('once its code is cached, `text` loads sharp only for a picture, and then tunes it', async ({ world }) => {
  const script = join(freshInstall(world), 'dist/mur.cjs');
  const probe = world.file(
    'probe.cjs',
    `if (require('node:worker_threads').isMainThread) process.on('exit', () => {
      const binary = Object.values(require.cache).find(({ id }) => /sharp[^/]*[.]node$/.test(id));
      console.log(binary ? 'cache of ' + binary.exports.cache().items.max : 'no sharp');
    });`,
  );
  const run = async (file, exit = 0) =>
    (await world.mur(['text', file], { script, exit, env: { NODE_OPTIONS: `--require ${probe}` } })).stdout;
  const pdf = world.file('a.pdf', typedPdf(['One']));
  expect(await run(pdf)).toBe('One\ncache of 0\n');
  expect(await run(pdf)).toBe('One\nno sharp\n');
  expect(await run(world.file('cut.png', (await png()).subarray(0, -20)), 3)).toBe('cache of 0\n');
});
