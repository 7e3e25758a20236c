// The launcher's cache of compiled code.
import { copyFileSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { typedPdf } from '../support/pdf.ts';
import { ROOT, test } from '../support/world.ts';

test("a command that changes V8's flags leaves a cache that the next one takes", async ({ world }) => {
  // An install of its own, which has no cache yet.
  const root = join(world.home, 'install');
  mkdirSync(join(root, 'dist'), { recursive: true });
  copyFileSync(join(ROOT, 'dist/mur.cjs'), join(root, 'dist/mur.cjs'));
  for (const name of ['package.json', 'node_modules', 'dist/commands', 'dist/decoder.js']) {
    symlinkSync(join(ROOT, name), join(root, name));
  }
  const args = ['text', world.file('a.pdf', typedPdf(['One', 'Two', 'Three']))];
  const cacheAfterRun = async () => {
    const { stdout, stderr } = await world.mur(args, { script: join(root, 'dist/mur.cjs') });
    expect([stdout, stderr.replace(/^Reading pages.*\n/gm, '')]).toEqual(['One\n\fTwo\n\fThree\n', '']);
    const folder = join(root, 'dist/compiled');
    return statSync(join(folder, readdirSync(folder)[0])).ino;
  };
  expect(await cacheAfterRun()).toBe(await cacheAfterRun());
});
