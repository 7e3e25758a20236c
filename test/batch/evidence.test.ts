// The column `check`, and the report.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { expect, onTestFinished } from 'vitest';
import { gapsIn, toCheck } from '../../src/batch/remarks.ts';
import { AnswerFormat } from '../../src/turn/answer/answer-format.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { QUIET } from '../support/browser.ts';
import { onePage, print, typedPdf } from '../support/pdf.ts';
import { chromiumPath, test } from '../support/world.ts';
import { ScriptedModel, says, Talk } from '../turn/script.ts';
import { bill } from './desk.ts';

const HOSTILE = '<img src=x onerror=alert(1)> & Sons';
const receipt = (vendor, total) => onePage(print(`(${vendor})`, 20, 250) + print(`(Total ${total})`, 20, 60));
const look = (...more) => ['look', 'Read this.', ...more, '--fields', 'vendor, total:number'];
const each = (...flags) => look('in', '--each', '--jobs', '1', ...flags);
const read = (world, name) => readFileSync(join(world.pics, name), 'utf8');

/** The model reads a.pdf right, and gives b.pdf a total that is not printed. */
function twoReceipts(world) {
  world.model();
  world.file('in/a.pdf', receipt('Harbour Books', '12.50'));
  world.file('in/b.pdf', receipt(HOSTILE, '34.73'));
  world.server.steps.push(bill('Harbour Books', 12.5), bill(HOSTILE, 61.18));
}

test('--evidence adds `check` to a table, and `evidence` to JSON lines', async ({ world }) => {
  twoReceipts(world);
  const { stdout, stderr } = await world.mur(each('--csv', '--evidence'));
  expect(stdout).toBe(
    `file,vendor,total,error,check\nin/a.pdf,Harbour Books,12.5,,\nin/b.pdf,${HOSTILE},61.18,,total (not found)\n`,
  );
  expect(stderr).toContain('2 answered (1 to check)');

  twoReceipts(world);
  const lines = (await world.mur(each('--evidence'))).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).evidence['/total'].status)).toEqual(['found', 'not-found']);
});

test('earlier answers get their evidence without the model, and edits stay', async ({ world }) => {
  twoReceipts(world);
  await world.mur(each('--out', 'r.csv'));
  world.file('r.csv', read(world, 'r.csv').replace('Harbour Books', 'Mine'));
  await world.mur(each('--out', 'r.csv', '--report', 'r.html'));
  expect(read(world, 'r.csv')).toBe(
    `file,vendor,total,error,check\nin/a.pdf,Mine,12.5,,\nin/b.pdf,${HOSTILE},61.18,,total (not found)\n`,
  );
  expect(read(world, 'r.html')).toContain('4 values: 3 found in the text, 1 to check.');

  world.file('r.csv', read(world, 'r.csv').replace('total (not found)', ''));
  await world.mur(each('--out', 'r.csv', '--evidence'));
  expect(read(world, 'r.csv')).not.toContain('not found');
  expect(world.server.requests).toHaveLength(2);
});

test.for([
  ['', ['--evidence'], 'total (not found)'],
  ['', [], 'not checked'],
  ['ok Ana', ['--evidence'], 'total (not found); earlier note: ok Ana'],
])('a replaced file gets its `check` over %j, with %j', async ([typed, flags, check], { world }) => {
  twoReceipts(world);
  await world.mur(each('--out', 'r.csv', '--evidence'));
  world.file('r.csv', read(world, 'r.csv').replace('total (not found)', typed));
  for (const total of [555, 556]) {
    world.file('in/b.pdf', receipt('Kiosk', `${total - 550}.00`));
    world.server.steps.push(bill('Kiosk', total));
    await world.mur(each('--out', 'r.csv', ...flags));
    expect(read(world, 'r.csv')).toContain(`\nin/b.pdf,Kiosk,${total},,${check}\n`);
  }
  world.file('r.csv', read(world, 'r.csv').replace(check, ''));
  await world.mur(each('--out', 'r.csv', ...flags));
  expect(read(world, 'r.csv')).toContain('\nin/b.pdf,Kiosk,556,,\n');
});

test('a report shows what to check first, as text, with each box around its print', async ({ world }) => {
  twoReceipts(world);
  world.file('in/c.png', 'no picture');
  await world.mur(each('--report', 'r.html'), { exit: 3 });
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: QUIET });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 1600 } });
  await page.goto(pathToFileURL(join(world.pics, 'r.html')).href);

  expect(await page.locator('h1, h2').allTextContents()).toEqual([
    '2 of 3 files to check',
    'in/b.pdf',
    'in/c.png',
    'in/a.pdf',
  ]);
  expect(await page.locator('.said').allTextContents()).toEqual(['61.18', HOSTILE, 'Harbour Books', '12.5']);
  expect(await page.locator('.problem').textContent()).toContain('not shown');

  const darkest = async (clip) => (await sharp(await page.screenshot({ clip })).stats()).channels[0].min;
  await page.addStyleTag({ content: '.frame i, .frame a { outline: none !important }' });
  for (const mark of await page.locator('section:last-of-type :is(.value:last-child i, a[title=total])').all()) {
    const box = await mark.boundingBox();
    expect(await darkest(box)).toBeLessThan(100);
    expect(await darkest({ ...box, x: box.x + box.width + 3 })).toBeGreaterThan(200);
  }
  await page.locator('section:last-of-type a[title=total]').click();
  expect(await page.locator(':target .said').textContent()).toBe('12.5');
  expect(await page.locator(':target i').count()).toBe(1);
});

test('one question has a report too, also of stdin', async ({ world }) => {
  twoReceipts(world);
  await world.mur(look('-', '--report', 'new/r.html'), { stdin: receipt('Harbour Books', '12.50') });
  expect(read(world, 'new/r.html').match(/<img src="data:image\/webp/g)).toHaveLength(3);
});

test('a report that cannot be written is refused before the model is asked', async ({ world }) => {
  twoReceipts(world);
  for (const path of ['in/a.pdf', 'in/a.pdf/r.html']) await world.mur(each('--report', path), { exit: 2 });
  expect((await world.mur(['look', 'What?', 'in/a.pdf', '--report', 'r.html'], { exit: 2 })).stderr).toContain(
    '--fields',
  );
  expect([world.server.requests.length, existsSync(join(world.pics, 'r.html'))]).toEqual([0, false]);
});

test('`check` counts rows from 1, and names print that could not be read', () => {
  const answer = { 'a/b': 1, paid: true, lines: [{ price: 1 }, { price: 2 }] };
  const evidence = {
    '/a~1b': { status: 'unchecked', detail: 'No text could be read.' },
    '/paid': { status: 'unchecked' },
    '/lines/0/price': { status: 'found' },
    '/lines/1/price': { status: 'doubtful' },
  };
  expect(toCheck({ answer, evidence })).toBe('a/b (unread), lines 2 price (doubtful)');
});

test.for([
  ['total:number', /^$/],
  ['total:number, mood', /^Of 6 pages, the model did not get .* in full\.$/],
])("the built-in model's row of %s says whether pages were left unread", async ([fields, gap]) => {
  const prose = Array.from({ length: 40 }, (_, i) => `The committee met again and reviewed item ${i} of the year.`);
  const model = new ScriptedModel({ provider: 'embedded' });
  model.otherwise = says(fields.includes('mood') ? '{"mood":"calm"}' : '{"total":1}');
  const format = await AnswerFormat.compile(schemaOfFields(fields));
  const pages = [...Array(5).fill(prose), [...prose.slice(20), 'Total 34.73']];
  const pdf = typedPdf(pages.map((lines) => lines.join('\n')));
  const outcome = await new Talk(model).ask('Read this.', { 'a.pdf': pdf }, { format });
  expect(outcome.data.total).toBe(34.73);
  expect(gapsIn(outcome, { selection: {} }).join()).toMatch(gap);
});
