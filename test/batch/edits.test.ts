// What a person does to a sheet stays.
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { openXlsx, readXlsx, saveXlsx } from 'hucre/xlsx';
import { expect } from 'vitest';
import { csv } from '../../src/batch/formats/csv.ts';
import { Table } from '../../src/batch/formats/table.ts';
import { merge } from '../../src/batch/sheet/merge.ts';
import { holdsValue } from '../../src/batch/sheet/same-value.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { test } from '../support/world.ts';
import { bill, desk, GONE } from './desk.ts';

test('values typed into a failed row stay, and the answer fills the rest', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': GONE });
  await sheet.run({ exit: 1 });
  sheet.edit(/error\n(.*),,,(.*)/, 'error,notes\n$1,,4.2,$2,ask Ana');
  const stale = sheet.text();
  sheet.steps['a.png'] = bill('Kiosk', 42);
  await sheet.run();
  const mended = 'file,vendor,total,error,notes\nin/a.png,Kiosk,4.2,,ask Ana\n';
  expect(sheet.text()).toBe(mended);

  writeFileSync(sheet.path, stale);
  await sheet.run();
  expect([sheet.asked, sheet.text()]).toEqual([[], mended]);
});

test('a correction outlasts a new file, and the row tells of it', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('Kiosk', 1.5) });
  await sheet.run();
  writeFileSync(sheet.path, 'file;vendor;total;error\nin/a.png;Mine;1,50;\n');
  await sheet.put('a.png', bill('Ferry', 2.5));
  expect((await sheet.run()).stderr).toContain('in/a.png has changed since you edited its row');
  expect(sheet.text()).toMatch(/\nin\/a\.png;Mine;2,5;edited: .* now gives vendor Ferry\.\n$/);
  await sheet.run();
  expect(sheet.asked).toEqual([]);
});

test('an emptied `error` tells of the next file again', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('Kiosk', 1) });
  await sheet.run();
  sheet.edit('Kiosk', 'Mine');
  for (const vendor of ['Ferry', 'Cafe']) {
    await sheet.put('a.png', bill(vendor, 1));
    await sheet.run();
    expect(sheet.text()).toContain(`now gives vendor ${vendor}.`);
    sheet.edit(/"edited: .*/, '');
  }
  await sheet.put('a.png', GONE);
  await sheet.run({ exit: 1 });
  expect(sheet.text()).toMatch(/a\.png,Mine,,.*Gone/);
});

test('a field named `check` is corrected like any other', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': { text: '{"check":"17"}' } }, { fields: 'check' });
  await sheet.run();
  sheet.edit('17', '71');
  await sheet.put('a.png', { text: '{"check":"18"}' });
  await sheet.run();
  expect(sheet.text()).toMatch(/a\.png,71,"edited: .* now gives check 18/);
});

test('a save in mid-run keeps its edits, and costs none of the rows that it lacks', async ({ world }) => {
  const sheet = await desk(world, {});
  for (const name of ['a.png', 'b.png', 'c.png']) await sheet.put(name);
  world.server.steps.push(bill('A', 1), bill('B', 2));
  const gate = world.server.gate(bill('C', 3));
  const child = world.spawn(sheet.args());
  await gate.reached;
  writeFileSync(sheet.path, 'file,vendor,total,error\nin/a.png,Mine,,\n');
  gate.open();
  await once(child, 'exit');
  expect(sheet.text()).toBe('file,vendor,total,error\nin/a.png,Mine,,\nin/b.png,B,2,\nin/c.png,C,3,\n');
});

const format = csv(new Table({ schema: schemaOfFields('vendor, total:number') }), { delimiter: ',' });
/** The text with a row for each of these vendors' files. */
async function merged(text, vendors = { 'b.png': 'B' }) {
  const document = await format.open(Buffer.from(text), () => false);
  const changeOf = (name) => ({
    name,
    row: format.rowOf(name, { answer: { vendor: vendors[name], total: 3.75 }, images: [] }),
  });
  const rankOf = (name) => name.charCodeAt(0);
  merge(document, { format, names: Object.keys(vendors), changeOf, isFile: (name) => name.endsWith('.png'), rankOf });
  return (await document.save()) ?? text;
}

test.for([
  ['\ufeff"Paid, y/n";File;vendor;total;error\r\ny;a.png;"A";12,5;\r\n', ';b.png;B;3,75;\r\n', ''],
  ['sep=;\nfile;vendor;total;error\na.png;A;12.5;\n', 'b.png;B;3.75;\n', '\nSum;;=SUM(C2:C9);\n'],
  ['June\n\nfile\tvendor\ttotal\terror\n', 'b.png\tB\t3.75\t\n', 'c.png\tC\t1\t\n'],
  ['file,vendor,total,error\nc.png,C,"1,234",\na.png,A,1,\n', 'b.png,B,3.75,\n', ''],
  ['file,vendor,total,error,twice\nc.png,C,"1,5",,=C2*2\n', 'b.png,B,"3,75",,\n', ''],
  ['file,vendor,total,error,notes\na.png,A,1,\n', 'b.png,B,3.75,,\n', 'Sum,,1\n'],
])('a row goes into %j in its form', async ([above, row, below]) => {
  expect(await merged(above + below)).toBe(above + row + below);
});

const HEADER = 'file,vendor,total,error\n';

test.for([
  ['in/a.png,Typed Vendor,42', GONE],
  ['in/a.png,Typed Vendor', GONE],
  ['in/a.png,Kiosk,4', bill('Kiosk', 42)],
])('the last row %j stays, though it has no last comma or line ending', async ([row, step], { world }) => {
  const sheet = await desk(world, { 'a.png': step });
  await sheet.run({ exit: step === GONE ? 1 : 0 });
  writeFileSync(sheet.path, HEADER + row);
  await sheet.run();
  expect([sheet.asked, sheet.text()]).toEqual([[], `${HEADER}${row}\n`]);
});

test.for([
  ['r.csv', 'in/a.png,"Typed,42', 'row 2 opens a quote (") and never closes it'],
  ['r.jsonl', '{"file":"in/a.png","answer":{"vendor":"Typed","total":42}', 'line 1 is not a result'],
])('a slip in the last row of %s is named, and costs nothing', async ([out, row, cause], { world }) => {
  const sheet = await desk(world, { 'a.png': bill('Kiosk', 1) }, { out });
  await sheet.run();
  sheet.edit(/.*a\.png.*\n/, row);
  const typed = sheet.text();
  expect((await sheet.run({ exit: 2 })).stderr).toContain(cause);
  expect(sheet.text()).toBe(typed);
});

test.for([
  ['r.csv', 3],
  ['r.csv', 8],
  ['r.jsonl', 8],
])('a row of %s that a killed run left %i bytes short is written anew', async ([out, lost], { world }) => {
  const sheet = await desk(world, { 'a.png': bill('Kiosk, Ltd', 42), 'b.png': () => new Promise(() => {}) }, { out });
  const child = world.spawn(sheet.args());
  await expect.poll(() => sheet.asked, { timeout: 60_000 }).toContain('b.png');
  child.kill('SIGKILL');
  await once(child, 'exit');
  const whole = sheet.text();
  writeFileSync(sheet.path, whole.slice(0, -lost));
  await sheet.run({ paths: ['in/a.png'] });
  expect([sheet.asked, sheet.text()]).toEqual([[], whole]);
});

test('without a ledger, only a last row that lacks fields is asked again, and it is quoted', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('Kiosk', 1) });
  for (const [last, rows] of [
    ['in/a.png,Typed,42', 'in/a.png,Typed,42\n'],
    ['Sum,1', 'in/a.png,Kiosk,1,\nSum,1\n'],
    ['in/a.png,Ki', 'in/a.png,Kiosk,1,\n'],
  ]) {
    rmSync(join(world.pics, '.r.csv.mur'), { recursive: true, force: true });
    writeFileSync(sheet.path, HEADER + last);
    const { stderr } = await sheet.run();
    expect([sheet.text(), stderr.includes(`taken out: ${last}`)]).toEqual([HEADER + rows, !rows.includes(`${last}\n`)]);
  }
});

test.for([
  [`${HEADER}a.png,12" Pizza,1,\n`, 'row 2 has a stray quote'],
  [`${HEADER}a.png,"Best" Pizza,1,\n`, 'row 2 has a stray quote'],
  [`${HEADER}a.png,"Pizza,1,\nc.png,C,1,\n`, 'row 2 opens a quote'],
  [`12" Pizzas\n${HEADER}`, 'row 1 has a stray quote'],
  ['"file";"vendor";"total, error"\n', 'lacks some of the columns'],
])('%j is refused: %s', async ([text, cause]) => {
  await expect(merged(text)).rejects.toThrow(cause);
});

test('any text reads back from a CSV, is no formula, and is merged only once', async () => {
  const text = fc.string({ unit: fc.constantFrom(...`a=+-@'",;\t\n é1`) });
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom(...',;\t'), async (vendor, delimiter) => {
      const once = await merged('file,vendor,total,error\n'.replaceAll(',', delimiter), { 'b.png': vendor });
      const { main } = await format.open(Buffer.from(once), () => false);
      expect([main.length, holdsValue(main.get(0, 'vendor'), vendor), main.hasFormula(0)]).toEqual([1, true, false]);
      expect(await merged(once, { 'b.png': vendor })).toBe(once);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.for([
  ['1.234,50', 1234.5, true],
  ['1,234.50', 1234.5, true],
  ['12,5', 125, false],
  ['1,234', 1234, true],
  ['12.5 cash', 12.5, false],
  ['07.05.14', '2014-05-07', true],
  ['2014-07-05', '2014-05-07', false],
  ['TRUE', true, true],
  ['', 0, false],
])('the cell %j holds %j: %s', ([cell, value, holds]) => {
  expect(holdsValue(cell, value)).toBe(holds);
});

test("a workbook has typed cells, and keeps a person's sum, comment, worksheet and line", async ({ world }) => {
  const fields = 'vendor, total:number, on:date, lines[what, price:number]';
  const invoice = (vendor, total, ...whats) =>
    bill(vendor, total, { on: '2014-05-07', lines: whats.map((what) => ({ what, price: 1 })) });
  const steps = { 'a.png': invoice('=1+1', 1234567890123456, 'x', 'y'), 'b.png': invoice('0042', 2.5, 'z') };
  const sheet = await desk(world, steps, { out: 'r.xlsx', fields });
  await sheet.run();
  const book = await openXlsx(readFileSync(sheet.path), { readStyles: true });
  const [files, lines] = book.sheets;
  files.name = 'June';
  files.cells.set('3,2', { value: null, formula: 'SUM(C2:C3)' });
  files.cells.set('2,1', { value: '0042', comment: { text: 'Ask Ana' } });
  lines.rows[3][1] = 'mine';
  lines.cells.delete('3,1');
  book.sheets.push({ name: 'Notes', rows: [['Paid']] });
  writeFileSync(sheet.path, await saveXlsx(book));

  await sheet.put('a.png', invoice('=1+1', 1234567890123456, 'new'));
  await sheet.put('b.png', invoice('0042', 2.5, 'other'));
  await sheet.put('c.png', invoice('C', 3, 'w'));
  await sheet.run();
  const [june, items, notes] = (await readXlsx(readFileSync(sheet.path), { readStyles: true })).sheets;
  const day = new Date('2014-05-07');
  expect(june.rows.slice(0, 4)).toEqual([
    ['file', 'vendor', 'total', 'on', 'error'],
    ['in/a.png', '=1+1', '1234567890123456', day, null],
    ['in/b.png', '0042', 2.5, day, expect.stringMatching(/^edited: .* other lines/)],
    ['in/c.png', 'C', 3, day, null],
  ]);
  expect([...june.cells].flatMap(([key, { formula }]) => (formula ? `${key} ${formula}` : []))).toEqual([
    '4,2 SUM(C2:C4)',
  ]);
  expect(june.cells.get('2,1').comment.text).toBe('Ask Ana');
  expect(items.rows.map((row) => row.join())).toEqual([
    'file,what,price',
    'in/a.png,new,1',
    ',,',
    'in/b.png,mine,1',
    'in/c.png,w,1',
  ]);
  expect(notes.rows).toEqual([['Paid']]);
});
