// A PDF with a password, in the commands and the library. qpdf locked the fixture with AES-256.
import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { expect } from 'vitest';
import { readText } from '../../src/index.ts';
import { expectNothingKept, LOCKED, PASSWORD } from '../support/locked.ts';
import { openTerminal } from '../support/terminal.ts';
import { test } from '../support/world.ts';

const RIGHT = ['--password', 'env:RIGHT'];
const WRONG = ['--password', 'env:WRONG'];

function prepare(world) {
  Object.assign(world.env, { RIGHT: PASSWORD, WRONG: 'grune Wiese 7' });
  world.model();
  world.file('pay.pdf', LOCKED);
  world.file('post.zip', Buffer.from(zipSync({ 'pay.pdf': LOCKED, 'note.txt': Buffer.from('For June') })));
}

test('find reads it with the password, inside a ZIP too, and leaves nothing for a search without', async ({
  world,
}) => {
  prepare(world);
  const { stdout } = await world.mur(['find', 'net pay', '.', ...WRONG, ...RIGHT]);
  expect(stdout).toBe('./pay.pdf:2: Net pay 2,917.45\n./post.zip!/pay.pdf:2: Net pay 2,917.45\n');
  expectNothingKept(world);
  const without = await world.mur(['find', 'net pay', '.'], { exit: 1 });
  expect(without).toMatchObject({ stdout: '', stderr: expect.stringContaining('needs a password') });
});

test('a question about its folder reads it, and keeps nothing', async ({ world }) => {
  prepare(world);
  await world.mur(['look', 'How much?', '.', ...RIGHT]);
  expect(world.server.last.text).toContain('2,917.45');
  expectNothingKept(world);
});

test('look sends it, and names a wrong password', async ({ world }) => {
  prepare(world);
  const { images } = JSON.parse(
    (await world.mur(['look', 'How much?', 'pay.pdf', '--json', ...WRONG], { exit: 3 })).stdout,
  );
  expect(images).toMatchObject([{ password: 'wrong', detail: expect.stringContaining('password is wrong') }]);
  await world.mur(['look', 'How much?', 'post.zip', ...RIGHT]);
  expect(world.server.last.text).toContain('2,917.45');
  expect(world.server.last.text).not.toContain(PASSWORD);
});

test("a model's search of it leaves no text in the index", async ({ world }) => {
  prepare(world);
  world.server.steps.push({ calls: [['find_text', { path: 'pay.pdf', query: 'net pay' }]] });
  await world.mur(['look', 'How much?', 'pay.pdf', ...RIGHT]);
  expect(world.server.last.text).toMatch(/page 2 .*: Net pay/);
  expectNothingKept(world);
});

test('a sheet and its report get it, and the ledger has no password', async ({ world }) => {
  prepare(world);
  world.server.otherwise = { text: '{"pay":2917.45}' };
  const args = ['look', 'Read it.', '.', '--each', '--fields', 'pay:number', '--out', 'a.csv', '--report', 'a.html'];
  const { stderr } = await world.mur([...args, ...RIGHT]);
  expect(stderr).toContain('3 answered');
  expect(readFileSync(`${world.pics}/a.html`, 'utf8').match(/alt="Page 2"|needs a password/g)).toEqual([
    'alt="Page 2"',
    'alt="Page 2"',
  ]);
  expectNothingKept(world);
  expectNothingKept(world, world.pics, [PASSWORD]);
});

test('diff compares it, with a password from a file', async ({ world }) => {
  prepare(world);
  const reference = `file:${world.file('secret', `${PASSWORD}\r\n`)}`;
  const { stdout } = await world.mur(['diff', 'pay.pdf', 'post.zip!/pay.pdf', '--json', '--password', reference]);
  expect(JSON.parse(stdout).same).toBe(true);
});

test('the password itself is refused as an argument, and not repeated', async ({ world }) => {
  prepare(world);
  const { stderr } = await world.mur(['text', 'pay.pdf', '--password', PASSWORD], { exit: 2 });
  expect(stderr).toContain('takes a reference');
  expect(stderr).not.toContain(PASSWORD);
});

test('a terminal asks for it without echo, and again when it is wrong', async ({ world }) => {
  prepare(world);
  const terminal = openTerminal(world, ['text', 'post.zip'], ['CI=']);
  await terminal.shows('Password for post.zip!/pay.pdf:');
  terminal.type('swordfish');
  terminal.press('Enter');
  await terminal.shows(/password is wrong.*\nPassword for/);
  terminal.type(PASSWORD);
  terminal.press('Enter');
  await terminal.shows('Net pay 2,917.45');
  expect(terminal.screen()).not.toMatch(/swordfish|Wiese/);
});

test('in one process, a call with the password opens nothing for the next', async () => {
  expect((await readText(LOCKED, { password: PASSWORD })).pages[1].lines[0].text).toBe('Net pay 2,917.45');
  expect(await readText(LOCKED)).toMatchObject({ pages: [], error: { message: expect.stringContaining('password') } });
});
