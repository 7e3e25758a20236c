// A sheet that other people and programs have too: its permissions, their locks, and copies of it.
import { chmodSync, chownSync, linkSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/world.ts';
import { edit, read } from './books.ts';
import { bill, desk, GONE } from './desk.ts';

test('a sheet keeps its mode, its owner and its hard links', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1) }, { out: 'r.xlsx' });
  await sheet.run();
  chmodSync(sheet.path, 0o666);
  if (process.getuid() === 0) chownSync(sheet.path, 1234, 1234);
  const { mode, uid, gid } = statSync(sheet.path);
  await sheet.put('b.png', bill('B', 2));
  await sheet.run();
  expect(statSync(sheet.path)).toMatchObject({ mode, uid, gid });

  const link = join(world.home, 'link.xlsx');
  linkSync(sheet.path, link);
  await sheet.put('c.png', bill('C', 3));
  await sheet.run();
  expect(read(readFileSync(link), `s['B4'].value`)).toBe('C');
});

test.for([
  ['r.xlsx', '~$r.xlsx', 'Excel'],
  ['r.csv', '.~lock.r.csv#', 'LibreOffice'],
])('%s is not written while %s lies beside it, and no answer is lost', async ([out, name, program], { world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1) }, { out });
  await sheet.run();
  const [lock, before] = [world.file(name, 'Ana'), sheet.text()];
  await sheet.put('b.png', bill('B', 2));
  expect((await sheet.run({ exit: 1 })).stderr).toContain(`${out} is open in ${program}`);
  expect(sheet.text()).toBe(before);
  rmSync(lock);
  expect((await sheet.run()).stderr).toContain('2 files');
  expect([sheet.asked, sheet.text() === before]).toEqual([[], false]);
});

test('a renamed worksheet is told from a copy that is made later', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1) }, { out: 'r.xlsx' });
  await sheet.run();
  for (const statement of [`s.title = 'June'`, 'w.move_sheet(w.copy_worksheet(s), -1)']) {
    writeFileSync(sheet.path, edit(readFileSync(sheet.path), statement));
    await sheet.put(`${statement[0]}.png`, bill('B', 2));
    await sheet.run();
  }
  expect(read(readFileSync(sheet.path), '{it.title: it.max_row for it in w}')).toEqual({ June: 4, 'June Copy': 3 });
});

test('a sheet without its ledger says so once, and then notices a replaced file', async ({ world }) => {
  const sheet = await desk(world, { 'a.png': bill('A', 1), 'b.png': bill('B', 2) });
  await sheet.run();
  rmSync(join(world.pics, '.r.csv.mur'), { recursive: true });
  const future = new Date(Date.now() + 60_000);
  utimesSync(await sheet.put('a.png', bill('New', 3)), future, future);
  expect((await sheet.run()).stderr).toMatch(/2 rows that its ledger does not know.*\n.*was saved: in\/a\.png\./);
  expect((await sheet.run()).stderr).not.toContain('ledger');

  const before = sheet.text();
  await sheet.put('b.png', GONE);
  await sheet.run({ exit: 1 });
  expect(sheet.text()).toBe(before);
  sheet.steps['b.png'] = bill('B', null);
  expect((await sheet.run()).stderr).toContain('in/b.png has changed');
  expect(sheet.text()).toMatch(/b\.png,B,2,"edited: .* now gives total empty/);
});
