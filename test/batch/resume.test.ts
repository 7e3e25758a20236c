// Which files a run asks about, and when it stops.

import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readXlsx } from 'hucre/xlsx';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { ROOT, test } from '../support/world.ts';
import { bill, desk, GONE } from './desk.ts';

const HEADER = 'file,vendor,total,error\n';
const many = (count, step) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`${i}.png`, step]));

test('a sheet goes by content through a copy, a replacement, a new name and another folder', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1), 'b.png': bill('B', 2) });
  const at = (name) => join(world.pics, 'in', name);
  cpSync(at('a.png'), at('copy.png'));
  const { stderr } = await sheet.run({ flags: ['--jobs', '3'] });
  expect(stderr).toMatch(/3 files: 3 answered \(1 as a copy\), in .* Tokens: 20 in, 10 out\./);

  await sheet.put('b.png', bill('New', 9));
  renameSync(at('copy.png'), at('c.png'));
  await sheet.run({ paths: ['.'], cwd: at('.') });
  expect([sheet.asked, sheet.text()]).toEqual([['b.png'], `${HEADER}in/a.png,A,1,\nin/b.png,New,9,\nc.png,A,1,\n`]);

  sheet.edit(/in\/b.*\n/, '');
  await sheet.run();
  expect(sheet.asked).toEqual(['b.png']);
});

test('two files that are named alike from two folders get a row each', async ({ world }) => {
  const sheet = await desk(world, { 'june/a.png': bill('June', 1), 'july/a.png': bill('July', 2) });
  for (const month of ['june', 'july', 'june', 'july'])
    await sheet.run({ paths: ['.'], cwd: join(world.pics, 'in', month) });
  expect(sheet.text()).toBe(`${HEADER}a.png,June,1,\n${world.pics}/in/july/a.png,July,2,\n`);
  expect(world.server.requests).toHaveLength(2);
});

test.for([
  ['alone', []],
  ['with the files', ['in']],
])('a sheet that has moved %s puts a replaced file into its row', async ([, others], { world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1), 'b.png': bill('B', 2) });
  await sheet.run();
  await sheet.put('b.png', bill('New', 9));
  const sub = join(world.pics, 'sub');
  mkdirSync(sub);
  for (const name of ['r.csv', '.r.csv.mur', ...others]) renameSync(join(world.pics, name), join(sub, name));
  await sheet.run({ paths: [others.length ? 'sub/in' : 'in'], flags: ['--out', 'sub/r.csv'] });
  expect(sheet.asked).toEqual(['b.png']);
  expect(readFileSync(join(sub, 'r.csv'), 'utf8')).toBe(`${HEADER}in/a.png,A,1,\nin/b.png,New,9,\n`);
});

test("a deleted file's row is not given to another folder's file of that name", async ({ world }) => {
  const sheet = await desk(world, { 'june/a.png': bill('June', 1), 'july/a.png': bill('July', 2) });
  await sheet.run({ paths: ['.'], cwd: join(world.pics, 'in/june') });
  rmSync(join(world.pics, 'in/june'), { recursive: true });
  const { stderr } = await sheet.run({ paths: ['.'], cwd: join(world.pics, 'in/july') });
  expect(stderr).toContain('If it replaces a.png, whose file is gone, delete the earlier row.');
  expect(sheet.text()).toBe(`${HEADER}a.png,June,1,\n${world.pics}/in/july/a.png,July,2,\n`);
});

test("a deleted file's row keeps its place when others are added", async ({ world }) => {
  const sheet = await desk(world, { 'b.png': bill('B', 2), 'c.png': bill('C', 3), 'e.png': bill('E', 5) });
  await sheet.run();
  rmSync(join(world.pics, 'in/c.png'));
  await sheet.put('a.png', bill('A', 1));
  await sheet.put('d.png', bill('D', 4));
  await sheet.run();
  expect(
    sheet
      .text()
      .match(/\w(?=\.png)/g)
      .join(''),
  ).toBe('abcde');
});

test('a failed file that is renamed has one row', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': GONE }, { out: 'r.xlsx' });
  await sheet.run({ exit: 1 });
  renameSync(join(world.pics, 'in/a.png'), join(world.pics, 'in/b.png'));
  sheet.steps['a.png'] = bill('A', 1);
  await sheet.run();
  expect(await rowsOf(sheet.path)).toEqual(['in/b.png,A,1']);
});

test.for([
  ['r.xls', [], '{"file":', /r\.xls gets JSON lines, not a workbook.* \.xlsx\./],
  ['r.ODS', ['--csv'], 'file,', /r\.ODS gets CSV text, not a workbook.* \.xlsx\./],
  ['r.xlsx', ['--csv'], 'PK', /r\.xlsx gets a workbook.* \.csv\./],
])('--out %s with %j says what it holds, and goes on', async ([out, flags, start, warning], { world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1) }, { out });
  for (const _ of [1, 2]) expect((await sheet.run({ flags })).stderr).toMatch(warning);
  expect([sheet.asked, sheet.text().slice(0, start.length)]).toEqual([[], start]);
});

test('another question is refused while the sheet has answers to the first', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1) });
  await sheet.run();
  await sheet.run({ question: ' Read  this.', flags: ['--fields', 'total number, vendor'] });
  const others = ['--fields=vendor', '--page=1', '--date-order=mdy'].map((flag) => ({ flags: [flag] }));
  for (const other of [{ question: 'In dollars?' }, ...others]) {
    expect((await sheet.run({ ...other, exit: 2 })).stderr).toMatch(/It is unchanged.*another --out/);
  }
  expect(world.server.requests).toHaveLength(1);
  rmSync(sheet.path);
  await sheet.run({ question: 'In dollars?' });
  expect(sheet.asked).toEqual(['a.png']);
});

test('odd names are asked once, also without the ledger', async ({ world }) => {
  const names = ['\u2068a\u2069.png', 'a.png', 'x\\x1b.png', 'tab\t.png', "'=b .png"];
  const sheet = await desk(world, Object.fromEntries(names.map((name) => [name, bill('A', 1)])));
  await sheet.run();
  const text = sheet.text();
  await sheet.run();
  rmSync(join(world.pics, '.r.csv.mur'), { recursive: true });
  await sheet.run();
  expect([world.server.requests.length, sheet.text()]).toEqual([names.length, text]);
});

// Other systems refuse such a name.
test.runIf(process.platform === 'linux')('a name in Latin-1 is told its fault', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1) });
  writeFileSync(Buffer.from(`${world.pics}/in/caf\xe9.png`, 'latin1'), await png());
  expect((await sheet.run({ exit: 3 })).stderr).toContain('is not UTF-8. Rename it.');
});

test('-r goes through subfolders, and through a link that leads back only once', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1), 'june/b.png': bill('B', 2) });
  symlinkSync('..', join(world.pics, 'in/june/up'));
  world.file('in/notes.txt', 'x');
  const { stderr } = await sheet.run();
  expect(stderr).toMatch(/1 subfolder: in\/june\. Add -r.*\n.*1 other file: in\/notes\.txt/);
  await sheet.run({ flags: ['-r'] });
  expect(sheet.text()).toBe(`${HEADER}in/a.png,A,1,\nin/june/b.png,B,2,\n`);
});

test.for([
  { status: 401, message: 'Wrong key.' },
  { status: 429, message: 'Wait.', headers: { 'retry-after': '120' } },
])('%j stops the run, and is told once', async (fault, { world }) => {
  const sheet = await desk(world, many(8, fault));
  const { stderr } = await sheet.run({ exit: 1 });
  expect([sheet.asked.length, stderr.split(`mur: `).length]).toEqual([3, 2]);
  expect(stderr).toMatch(/3 failed, 5 not asked yet.*\nThe run stopped.*\nRun the same command again/);
  Object.assign(sheet.steps, many(8, bill('A', 1)));
  await sheet.run();
  expect(sheet.text()).toBe(
    HEADER +
      Object.keys(sheet.steps)
        .map((name) => `in/${name},A,1,\n`)
        .join(''),
  );
});

test('a server that is down stops the run', async ({ world }) => {
  const sheet = await desk(world, many(8, bill('A', 1)));
  world.server.close();
  const { stderr } = await sheet.run({ exit: 1, flags: ['--jobs', '3'] });
  expect(stderr).toMatch(/not asked yet.*\nThe run stopped/);
  expect(stderr.split('mur: ')).toHaveLength(2);
});

test('--bom marks a CSV once, and .tsv has tabs', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('Café, bar', 1.5) });
  for (const _ of [1, 2]) await sheet.run({ flags: ['--bom'] });
  expect(sheet.text()).toBe(`\ufeff${HEADER}in/a.png,"Café, bar",1.5,\n`);
  await sheet.run({ flags: ['--out', 't.tsv'] });
  expect(readFileSync(join(world.pics, 't.tsv'), 'utf8')).toBe(
    'file\tvendor\ttotal\terror\nin/a.png\tCafé, bar\t1.5\t\n',
  );
});

test('files that always fail do not bar the way to the others', async ({ world }) => {
  const sheet = await desk(world, { ...many(3, GONE), 'z.png': bill('Z', 1) });
  await sheet.run({ exit: 1 });
  await sheet.run({ exit: 1 });
  expect(sheet.text()).toContain('in/z.png,Z,1,\n');
});

test('a second run is refused, and a closed stderr does not end the first', async ({ world }) => {
  const sheet = await desk(world, many(3, bill('A', 1)));
  const gate = world.server.gate(bill('A', 1));
  const first = world.spawn(sheet.args());
  first.stderr.destroy();
  await gate.reached;
  expect((await sheet.run({ exit: 2 })).stderr).toContain('Another run is writing');
  gate.open();
  expect(await once(first, 'exit')).toEqual([0, null]);
  expect(sheet.text().match(/,A,1,/g)).toHaveLength(3);
});

test.for(['r.csv', 'r.xlsx'])('after kill -9, %s has every answer that was paid for', async (out, { world }) => {
  const sheet = await desk(world, { ...many(4, bill('A', 1)), '4.png': () => new Promise(() => {}) }, { out });
  const child = world.spawn(sheet.args());
  await expect.poll(() => sheet.asked, { timeout: 60_000, interval: 1 }).toContain('4.png');
  child.kill('SIGKILL');
  await once(child, 'exit');
  sheet.steps['4.png'] = bill('A', 1);
  await sheet.run();
  expect([sheet.asked, (await rowsOf(sheet.path)).length]).toEqual([['4.png'], 5]);
});

test('an answer that was cut off keeps its values, says so, and is not asked again', async ({ world }) => {
  const events = [{ choices: [{ delta: { content: bill('A', 1).text }, finish_reason: 'length' }] }];
  const sheet = await desk(world, { 'a.png': { events } });
  expect((await sheet.run()).stderr).toContain('1 answered (1 incomplete)');
  await sheet.run();
  expect([sheet.asked, sheet.text()]).toEqual([[], expect.stringContaining('A,1,incomplete: The answer was cut off')]);
});

/** Each row's file, vendor and total, in whichever format. */
async function rowsOf(path) {
  const bytes = readFileSync(path);
  const lines = String(bytes).trim().split('\n');
  if (lines[0].startsWith('{'))
    return lines.map((line) => JSON.parse(line)).map((row) => [row.file, ...Object.values(row.answer)].join());
  const rows = lines[0].startsWith('PK')
    ? (await readXlsx(bytes)).sheets[0].rows
    : lines.map((line) => line.split(','));
  return rows.slice(1).map((cells) => cells.filter(Boolean).join());
}

const STORED = ['v0', 'v1', 'v2', 'v3', 'v4'].flatMap((version) =>
  ['r.csv', 'r.jsonl', 'r.xlsx'].map((out) => [version, out]),
);
test.for(STORED)('a sheet of format %s goes on: %s', async ([version, out], { world }) => {
  const sheet = await desk(world, {}, { out, fields: 'vendor, total number' });
  cpSync(join(ROOT, `test/fixtures/sheets-${version}`), world.pics, { recursive: true });
  world.server.steps.push(bill('B', 2));
  await sheet.run();
  expect(await rowsOf(sheet.path)).toEqual(['in/a.png,Café Müller,12.5', 'in/b.png,B,2']);
  expect(world.server.requests).toHaveLength(1);
});

test('notices that a ledger stored as words give a copy the same row', async ({ world }) => {
  const sheet = await desk(world, {}, { out: 'r.csv', fields: 'vendor, total number' });
  cpSync(join(ROOT, 'test/fixtures/sheets-v3'), world.pics, { recursive: true });
  const cutOff = 'The answer was cut off at the limit on its length.';
  const ledger = new DatabaseSync(join(world.pics, '.r.csv.mur/ledger.db'));
  ledger
    .prepare("UPDATE entries SET result = json_set(result, '$.notices', json(?)) WHERE answered")
    .run(JSON.stringify(['Something else.', cutOff]));
  ledger.close();
  cpSync(join(world.pics, 'in/a.png'), join(world.pics, 'in/c.png'));
  world.server.steps.push(bill('B', 2));
  await sheet.run();
  expect(readFileSync(sheet.path, 'utf8')).toContain(`in/c.png,Café Müller,12.5,incomplete: ${cutOff}`);
});
