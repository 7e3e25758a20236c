import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { ROOT, test } from '../support/world.ts';

/** Writes a file of a program that has mur installed. */
function program(world, name, source) {
  mkdirSync(join(world.pics, 'node_modules'));
  symlinkSync(ROOT, join(world.pics, 'node_modules/mur'));
  return world.file(name, source);
}

test('the documented example runs, and is what the docs show', async ({ world }) => {
  world.model();
  const script = join(ROOT, 'examples/library.mjs');
  const { stdout } = await world.mur([], { script, cwd: ROOT });
  expect(stdout).toBe("image/png 512 320 [ 'resized' ]\nAn answer.\n");
  expect(readFileSync(join(ROOT, 'docs/library.md'), 'utf8')).toContain(readFileSync(script, 'utf8'));
});

test('failures come as results, wrong arguments throw, and no file is made', async ({ world }) => {
  world.file('a.png', await png());
  const script = program(
    world,
    'main.mjs',
    `import * as mur from 'mur';
     const results = [
       await mur.look('What?', 'missing.png'),
       await mur.look('What?', ['a.png'], { model: 'none' }),
       await mur.look('What?', ['a.png'], { signal: AbortSignal.abort() }),
     ];
     const thrown = await mur.prepareImage('a.png', { page: 0 }).catch((error) => error.name);
     console.log(Object.keys(mur).join(), results.map(({ error }) => error.code).join(), thrown);`,
  );
  expect((await world.mur([], { script })).stdout).toBe(
    'look,prepareImage,readText image-withheld,unknown-model,canceled TypeError\n',
  );
  expect(existsSync(world.murPath())).toBe(false);
});

test("the types check in a program that has nothing but mur and Node's", ({ world }) => {
  const path = program(
    world,
    'main.mts',
    `import { look, prepareImage, type Receipt } from 'mur';
     const receipt: Receipt = (await prepareImage(new Uint8Array(), { page: 1 })).receipt;
     const plain = await look('What?', ['a.png']);
     const text: string = plain.error ? plain.error.message : plain.answer;
     const total: number | undefined = (await look<{ total: number }>('Sum?', 'a.png', { schema: {} })).answer?.total;
     // @ts-expect-error: there is no such provider
     await prepareImage('a.png', { provider: 'none' });`,
  );
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023'];
  expect(
    execFileSync(join(ROOT, 'node_modules/.bin/tsc'), [...flags, path], { cwd: world.pics, encoding: 'utf8' }),
  ).toBe('');
});
