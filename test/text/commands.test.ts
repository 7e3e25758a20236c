// `mur text`, `mur find` and their tools, on files that hold their own text.
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readXlsx } from 'hucre/xlsx';
import { describe, expect } from 'vitest';
import { cutPng, numbered } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { ROOT, test } from '../support/world.ts';

const INVOICE = typedPdf(['Harbour Books\nTide tables        4.25', 'Total EUR         34,73', 'Error E4021']);
const jsonLines = ({ stdout }) => stdout.trim().split('\n').map(JSON.parse);

describe('text', () => {
  test('prints rows, with a form feed between pages', async ({ world }) => {
    world.file('a.pdf', INVOICE);
    const pagesOf = async (...flags) =>
      (await world.mur(['text', 'a.pdf', ...flags])).stdout.split('\f').map((page) => page.trim());
    expect(await pagesOf()).toEqual(['Harbour Books\nTide tables  4.25', 'Total EUR  34,73', 'Error E4021']);
    expect(await pagesOf('--page', '3', '--page', '2')).toEqual(['Total EUR  34,73', 'Error E4021']);
  });

  test("a line's box is a region that holds just that line", async ({ world }) => {
    world.file('a.pdf', INVOICE);
    const [{ pages }] = jsonLines(await world.mur(['text', 'a.pdf', '--json']));
    expect(pages[0]).toMatchObject({ page: 1, width: 595, height: 842, by: 'file' });
    const { x, y, width, height } = pages[0].lines[1].box;
    const { stdout } = await world.mur(['text', 'a.pdf', '--region', [x, y, width, height].join()]);
    expect(stdout).toBe('Tide tables  4.25\n');
  });

  test('a page that the file lacks is named', async ({ world }) => {
    expect(await world.mur(['text', world.file('a.pdf', INVOICE), '--pages', '3,20'])).toMatchObject({
      stdout: 'Error E4021\n',
      stderr: expect.stringContaining('no page 20'),
    });
  });

  test('a bad file costs only itself', async ({ world }) => {
    const files = [world.file('cut.png', await cutPng()), 'gone.pdf', world.file('a.pdf', INVOICE)];
    const results = jsonLines(await world.mur(['text', ...files, '--json'], { exit: 3 }));
    expect(results.map(({ pages, error }) => [pages.length, error?.code])).toEqual([
      [0, 'image-withheld'],
      [0, 'image-withheld'],
      [3, undefined],
    ]);
  });

  test('a PDF past the limit is refused, with the limit', async ({ world }) => {
    const { stderr } = await world.mur(['text', world.file('a.pdf', typedPdf(Array(10_001).fill('x')))], { exit: 3 });
    expect(stderr).toContain('10,000');
  });
});

describe('text, of tables', () => {
  const row = (...cells) => cells.map((cell) => cell.padEnd(14)).join('');
  const header = row('Code', 'Remark', 'Out', 'In');
  const BOOK = typedPdf([
    ['Cash book', '', header, row('007', '=A1', '', '40.00'), row('120', 'Nuts, bolts', '-7.25')].join('\n'),
    [header, row('121', 'Rope', '1,040.00')].join('\n'),
  ]);

  test('keeps empty cells in every form', async ({ world }) => {
    const text = (...flags) => world.mur(['text', world.file('a.pdf', BOOK), ...flags]);
    expect((await text('--tables')).stdout).toBe(
      `Code,Remark,Out,In\n007,'=A1,,40.00\n120,"Nuts, bolts",-7.25,\n121,Rope,"1,040.00",\n`,
    );
    expect((await text('--markdown')).stdout).toContain('Cash book\n\n| Code | Remark | Out | In |\n');
    expect((await text()).stdout).toContain('Code  Remark         Out     In\n007   =A1                 40.00\n');
    const [{ pages }] = jsonLines(await text('--json'));
    expect(pages[0].tables[0].rows[1].map((cell) => cell.text)).toEqual(['007', '=A1', '', '40.00']);
  });

  test('writes a typed workbook, and never replaces a file', async ({ world }) => {
    const out = world.file('taken.xlsx', 'mine');
    const write = (path, options) => world.mur(['text', world.file('a.pdf', BOOK), '--out', path], options);
    expect((await write(out, { exit: 2 })).stderr).toContain('exists already');
    expect(readFileSync(out, 'utf8')).toBe('mine');
    await write(`${out}.xlsx`);
    const [sheet] = (await readXlsx(readFileSync(`${out}.xlsx`))).sheets;
    expect(sheet.rows.slice(1, 3)).toEqual([
      ['007', '=A1', null, 40],
      ['120', 'Nuts, bolts', -7.25, null],
    ]);
  });

  test('exits 1 when there is none', async ({ world }) => {
    const { stdout, stderr } = await world.mur(['text', world.file('a.pdf', INVOICE), '--tables'], { exit: 1 });
    expect([stdout, stderr]).toEqual(['', expect.stringContaining('No table was found')]);
  });
});

describe('find', () => {
  test('goes through subfolders, names what it cannot read, and exits 1 for nothing', async ({ world }) => {
    world.file('in/deep/a.pdf', INVOICE);
    world.file('in/cut.png', await cutPng());
    world.file('in/notes.txt', 'E4022');
    symlinkSync(join(world.pics, 'in'), join(world.pics, 'in/deep/loop'));
    const { stdout, stderr } = await world.mur(['find', 'e 4021', 'in']);
    expect(stdout).toBe('in/deep/a.pdf:3: Error E4021\n');
    expect(stderr).toContain('in/cut.png');
    await world.mur(['find', 'E4012', 'in'], { exit: 1 });
  });

  test('answers from its index, until a file is replaced or gone', async ({ world }) => {
    const find = async (query) => (await world.mur(['find', query, '.'], { exit: null })).stdout;
    world.file('a.pdf', INVOICE);
    await find('E4021');
    const index = new DatabaseSync(world.murPath('text.db'));
    index.prepare("UPDATE pages SET lines = replace(lines, 'Error', 'Indexed')").run();
    index.close();
    expect(await find('E4021')).toBe('./a.pdf:3: Indexed E4021\n');

    const path = world.file('a.pdf', typedPdf(['Error E5000']));
    expect([await find('E4021'), await find('E5000')]).toEqual(['', './a.pdf:1: Error E5000\n']);
    rmSync(path);
    expect(await find('E5000')).toBe('');
  });

  test('counts by kind what it passed over, at each search', async ({ world }) => {
    for (const name of ['a.doc', 'b.DOC', 'sub/c.bin', '.hidden/d.pdf']) world.file(name, '\0E4021');
    for (const _ of ['first', 'second']) {
      const { stderr } = await world.mur(['find', 'E4021', '.'], { exit: 1 });
      expect(stderr).toMatch(/3 files .*: 2 \.doc \(a\.doc, …\), 1 \.bin \(c\.bin\)\.\n.*1 hidden/);
    }
    expect((await world.mur(['find', 'E4021', 'a.doc'], { exit: 1 })).stderr).toContain('a.doc not searched');
  });

  test('makes a damaged index anew, and says so once', async ({ world }) => {
    world.file('a.pdf', INVOICE);
    world.file(world.murPath('text.db'), 'not a database, '.repeat(100));
    const find = () => world.mur(['find', 'E4021', 'a.pdf']);
    expect(await find()).toMatchObject({ stdout: 'a.pdf:3: Error E4021\n', stderr: expect.stringContaining('anew') });
    expect(await find()).toMatchObject({ stdout: 'a.pdf:3: Error E4021\n', stderr: '' });
  });
});

describe('the tools', () => {
  test('read and find within the grants, and nothing outside', async ({ world }) => {
    world.model();
    world.agent();
    const [path, secret] = [world.file('a.pdf', INVOICE), world.file('../secret.pdf', typedPdf(['E4021 is secret']))];
    symlinkSync(secret, join(world.pics, 'link.pdf'));
    await world.use(
      ['read_text', { path, pages: '2' }],
      ['find_text', { query: 'E4021', path: world.pics }],
      ['read_text', { path: secret }],
    );
    const { text } = world.server.last;
    expect(text).toContain('[page 2]\nTotal EUR  34,73');
    expect(text).toMatch(/a\.pdf, page 3 \(.+\): Error E4021/);
    expect(text).not.toContain('is secret');
  });

  test('a long result says how to go on', async ({ world }) => {
    world.model();
    world.agent();
    const path = world.file('long.pdf', typedPdf(Array(60).fill(`${'many words '.repeat(7)}\n`.repeat(50))));
    await world.use(['read_text', { path }], ['find_text', { query: 'many', path }]);
    expect(world.server.last.text).toMatch(/call read_text with pages "\d+-60"/);
    expect(world.server.last.text).toContain('call again with offset 100');
  });

  test('forget deletes the text that was kept', async ({ world }) => {
    world.model();
    world.agent();
    const path = world.file('a.pdf', INVOICE);
    world.server.steps.push({ calls: [['find_text', { query: 'E4021', path }]] });
    const { contextId } = await world.send(['What is it?', '--image', path]);
    await world.mur(['agent', 'stop', 'eye']);
    const isKept = () =>
      readdirSync(world.murPath()).some(
        (name) => name.startsWith('text.db') && readFileSync(world.murPath(name)).includes('Harbour Books'),
      );
    expect(isKept()).toBe(true);
    await world.mur(['agent', 'forget', 'eye', contextId]);
    expect(isKept()).toBe(false);
  });
});

describe('what should be gone', () => {
  const keeps = (world, words) =>
    readdirSync(world.murPath()).some(
      (name) => name.startsWith('text.db') && readFileSync(world.murPath(name)).includes(words),
    );

  test('forget and purge delete what a tool read, beside a running agent', async ({ world }) => {
    world.model();
    world.agent();
    const searched = (word) => {
      world.file(`${word[0]}/a.pdf`, typedPdf([`The word is ${word}`]));
      return world.use(['find_text', { query: 'absent', path: join(world.pics, word[0]) }]);
    };
    const { contextId } = await searched('quince');
    await searched('medlar');
    await world.mur(['agent', 'forget', 'eye', contextId]);
    expect([keeps(world, 'quince'), keeps(world, 'medlar')]).toEqual([false, true]);
    await world.mur(['agent', 'remove', 'eye', '--purge']);
    expect(keeps(world, 'medlar')).toBe(false);
  });

  test('a search deletes the text of deleted and replaced files, and cache clear the rest', async ({ world }) => {
    const words = ['quince', 'medlar', 'damson'];
    for (const [i, word] of words.entries()) world.file(`${i}.pdf`, typedPdf([`The word is ${word}`]));
    await world.mur(['find', 'word', '.']);
    rmSync(join(world.pics, '0.pdf'));
    world.file('1.pdf', INVOICE);
    renameSync(join(world.pics, '2.pdf'), join(world.pics, 'moved.pdf'));
    await world.mur(['find', 'word', '.']);
    expect(words.map((word) => keeps(world, word))).toEqual([false, false, true]);
    await world.mur(['cache', 'clear']);
    expect(keeps(world, 'damson')).toBe(false);
  });

  test('a search deletes what `text` read in a picture that is gone', async ({ world }) => {
    cpSync(join(ROOT, 'test/fixtures/text-v2/text.db'), world.murPath('text.db'));
    const path = world.file('a.png', readFileSync(join(ROOT, 'test/fixtures/text-v2/error.png')));
    await world.mur(['text', path]);
    rmSync(path);
    await world.mur(['find', 'word', '.'], { exit: 1 });
    expect(keeps(world, 'E4021')).toBe(false);
  });

  test('a cache that retention found damaged is told of in the next turn', async ({ world }) => {
    world.model();
    world.agent({ retention: { max_bytes: 1 } });
    await world.use(['read_text', { path: world.file('a.pdf', INVOICE) }]);
    world.file(world.murPath('text.db'), 'not a database, '.repeat(100));
    await world.send('This turn makes retention delete the first.');
    expect((await world.send('Hello.')).stderr).toContain('made anew');
  });

  test('a running agent follows a cleared cache, and forget works with a damaged one', async ({ world }) => {
    world.model();
    world.agent();
    const call = ['find_text', { query: 'E4021', path: world.file('a.pdf', INVOICE) }];
    await world.use(call);
    await world.mur(['cache', 'clear']);
    await world.use(call);
    expect(keeps(world, 'Harbour Books')).toBe(true);
    await world.mur(['agent', 'stop', 'eye']);
    await world.mur(['cache', 'clear']);
    world.file(world.murPath('text.db'), 'Harbour Books, '.repeat(100));
    const { stderr } = await world.mur(['agent', 'forget', 'eye', '--older-than', '0h']);
    expect([stderr.includes('made anew'), keeps(world, 'Harbour Books')]).toEqual([true, false]);
  });

  test('what was read from a path that is now denied leaves the prompt', async ({ world }) => {
    world.model();
    world.agent();
    const [secret, car] = await Promise.all([1, 2].map(numbered));
    const ask = (...calls) => {
      if (calls.length) world.server.steps.push({ calls });
      return world.send(['Go on.', '--context', 'talk']);
    };
    world.file('private/a.pdf', typedPdf(['The word is quince']));
    const { images } = await ask(
      ['read_file', { path: world.file('private/a.png', secret) }],
      ['read_file', { path: world.file('car.png', car) }],
      ['read_file', { path: world.file('private/a.txt', 'The word is medlar') }],
      ['read_text', { path: 'private/a.pdf' }],
      ['find_text', { query: 'word', path: world.pics }],
    );
    expect(world.server.last.text).toMatch(/medlar.*quince.*quince/s);
    await world.mur(['agent', 'perm', 'deny-path', 'eye', join(world.pics, 'private')]);
    await world.mur(['agent', 'restart', 'eye']);
    const { stderr } = await ask(['view_image', { id: images[0].id }]);
    expect(world.server.last.pictures).toEqual([car]);
    expect(world.server.last.text).not.toMatch(/quince|medlar/);
    expect(stderr).toContain('a.png was not shown: Its path has been denied');
    expect((await ask()).stderr).not.toContain('denied');
  });

  test('--report replaces a report, and no other file', async ({ world }) => {
    world.model();
    const report = (to, exit) => {
      world.server.steps.push({ text: '{"total":34.73}' });
      return world.mur(['look', 'Read.', world.file('a.pdf', INVOICE), '--fields', 'total:number', '--report', to], {
        exit,
      });
    };
    await report('ours.html', 0);
    await report('ours.html', 0);
    const mine = world.file('mine.html', '<!doctype html>\n<title>Mine</title>');
    expect((await report(mine, 2)).stderr).toContain('not an earlier report');
    expect(readFileSync(mine, 'utf8')).toContain('Mine');
  });
});
