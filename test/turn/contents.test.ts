// Files that are read and not drawn, through the commands: what the model gets, and what both it and the user are told.
import { readFileSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect } from 'vitest';
import { passagesOf } from '../../src/media/passages.ts';
import { cutPng, noise, png } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { test } from '../support/world.ts';

const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, it]) => [name, Buffer.from(it)]))));

function mail(body, attachments = {}) {
  const parts = Object.entries(attachments).map(
    ([name, bytes]) =>
      `--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\n` +
      `Content-Transfer-Encoding: base64\n\n${Buffer.from(bytes).toString('base64')}\n`,
  );
  const head = 'From: a@example.org\nSubject: Hello\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n';
  return `${head}--b\nContent-Type: text/plain\n\n${body}\n${parts.join('')}--b--\n`;
}

const look = async (world, args, exit = 0) =>
  JSON.parse((await world.mur(['look', ...args, '--json'], { exit })).stdout);
const statuses = ({ images }) => images.map(({ name, status, reason }) => `${name} ${reason ?? status}`);

/** Some 60 kB, with one line that matters in the middle. */
const LONG = Array.from({ length: 1000 }, (_, i) =>
  i === 600
    ? 'The ferry leaves at 7:40.'
    : i === 900
      ? 'The bakery opens at 6:15.'
      : `Entry ${i} has nothing to report on this quiet day of the year.`,
).join('\n');

test('each file inside has a receipt, and one that is damaged costs only itself', async ({ world }) => {
  world.model();
  const inner = mail('See the bill.', { 'bill.pdf': typedPdf(['Total 12.00']) });
  world.file('a.zip', zip({ 'cut.png': await cutPng(), 'm.eml': inner, 'p.png': await png() }));
  expect(statuses(await look(world, ['What?', 'a.zip']))).toEqual([
    'a.zip delivered',
    'a.zip!/cut.png damaged',
    'a.zip!/m.eml delivered',
    'a.zip!/m.eml!/bill.pdf delivered',
    'a.zip!/p.png delivered',
  ]);
  expect(world.server.last.pictures).toHaveLength(2);
  expect(world.server.last.text).toMatch(/\[image not shown: a\.zip!\/cut\.png.*See the bill\..*Total 12\.00/s);
});

test('a file of which nothing can be opened gets no answer', async ({ world }) => {
  world.model();
  world.file('a.zip', zip({ 'cut.png': await cutPng() }));
  world.file('blank.txt', ' \n');
  expect(statuses(await look(world, ['What?', 'a.zip', 'blank.txt'], 3))).toEqual([
    'a.zip damaged',
    'blank.txt not-an-image',
  ]);
  expect(world.server.requests).toHaveLength(0);
});

test('past 100 files inside, the rest are named to the model and the user', async ({ world }) => {
  world.model();
  world.file('a.zip', zip(Object.fromEntries(Array.from({ length: 103 }, (_, i) => [`${100 + i}.txt`, `note ${i}`]))));
  const { images } = await look(world, ['What?', 'a.zip']);
  expect(images).toHaveLength(101);
  for (const told of [images[0].note, world.server.last.text])
    expect(told).toMatch(/3 files.*200\.txt, 201\.txt, 202\.txt/);
  await look(world, ['What does 202.txt say?', 'a.zip']);
  expect(world.server.last.text).toContain('note 102');
});

test('a model without vision gets the text, and is told of the pictures', async ({ world }) => {
  world.model('chat', { capabilities: ['chat'] });
  world.file('m.eml', mail('The roof is mended.', { 'roof.png': await png() }));
  expect(statuses(await look(world, ['What?', 'm.eml']))).toEqual([
    'm.eml delivered',
    'm.eml!/roof.png model-cannot-see',
  ]);
  expect(world.server.last.text).toMatch(/The roof is mended\..*\[image not shown/s);
});

test('of a long text the model gets the passages that bear on each question, and both are told', async ({ world }) => {
  world.model('chat', { context_window: 8000 });
  world.agent();
  const first = await world.send([
    'When does the ferry leave?',
    '--image',
    world.file('log.txt', LONG),
    '--context',
    'c',
  ]);
  expect(first.images[0]).toMatchObject({
    pages: { count: 1, text: [] },
    note: expect.stringContaining('only passages'),
  });
  expect(world.server.last.text).toMatch(/Do not guess.*\[Text is left out here\.\].*7:40/s);
  expect(world.server.last.text.replace(/\[Sent on .*?\]/g, '')).not.toContain('6:15');
  await world.send(['And when does the bakery open?', '--context', 'c']);
  expect(world.server.last.text).toContain('6:15');
});

test('read_text goes on in a long page where it stopped', async ({ world }) => {
  world.model('chat', { context_window: 30_000 });
  world.agent();
  world.file('log.txt', LONG);
  await world.use(['read_text', { path: 'log.txt' }]);
  const offset = Number(/and offset (\d+)/.exec(world.server.last.text)[1]);
  expect(world.server.last.text).toContain(`Entry ${offset - 2} has`);
  await world.use(['read_text', { path: world.file('a.json', `["${'a '.repeat(30_000)}","end"]`), offset: 8 }]);
  expect(world.server.last.text).toContain('"end"');
  await world.use(['read_text', { path: 'log.txt', offset }]);
  expect(world.server.last.text).toContain(`[page 1]\nEntry ${offset - 1} has`);
});

test('read_file gives a mail as text, without its attachments', async ({ world }) => {
  world.model();
  world.agent();
  world.file(
    'm.eml',
    mail('See the bill.', { 'a.png': await noise(40, 40).png().toBuffer() }).replace(/\S{76}/g, '$&\n'),
  );
  await world.use(['read_file', { path: 'm.eml' }]);
  expect(world.server.last.text).toMatch(/See the bill\..*base64\n\n\[Encoded content is left out\.[^\n]*\]\n--b--/s);
});

test.for([
  ['a.md', (base64) => `Before ![](data:image/png;base64,${base64}) after`],
  ['a.ipynb', (base64) => JSON.stringify({ Before: 1, 'image/png': base64, after: 2 })],
])('a picture that %s holds as base64 arrives as a picture, at its place', async ([name, holding], { world }) => {
  world.model();
  const base64 = (await noise(40, 40).png().toBuffer()).toString('base64');
  world.file(name, holding(base64));
  expect(statuses(await look(world, ['What?', name]))).toEqual([`${name} delivered`, `${name}!/picture 1 delivered`]);
  expect(world.server.last.text).toMatch(/Before.*\[image .*after/s);
  expect(world.server.last.text).not.toContain(base64.slice(0, 80));
});

test('a path into a file keeps the limit on depth', async ({ world }) => {
  const wrapped = (times) => zip(times ? { 'in.zip': wrapped(times - 1) } : { 'n.txt': 'Kernel' });
  world.file('a.zip', wrapped(5));
  const { stdout, stderr } = await world.mur(['text', 'a.zip!/in.zip!/in.zip!/in.zip'], { exit: 3 });
  expect([stdout, stderr]).toEqual([expect.not.stringContaining('Kernel'), expect.stringContaining('4 files deep')]);
});

test('a long first row is not repeated in each passage of its table', () => {
  const rows = Array.from({ length: 50 }, (_, i) => [String(i % 10).repeat(3000)]);
  expect(passagesOf([{ type: 'table', rows }]).join('').length).toBeLessThan(51 * 3000);
});

test('words are no picture where a picture was promised', async ({ world }) => {
  world.model();
  world.agent();
  world.file('photo.jpg', 'Unauthorized');
  world.file('scan', '<!doctype html><p>Sign in');
  expect(statuses(await look(world, ['What?', 'photo.jpg', 'scan'], 3))).toEqual([
    'photo.jpg not-an-image',
    'scan not-an-image',
  ]);
  const { fetch } = await world.expose();
  const form = new FormData();
  form.set('file', new File(['Unauthorized'], 'snapshot', { type: 'image/jpeg' }));
  for (const body of ['Unauthorized', form]) {
    expect((await fetch('/webhook?text=What', { method: 'POST', body })).status).toBe(422);
  }
});

test('denying a file also takes what was read inside it out of later prompts', async ({ world }) => {
  world.model();
  world.agent();
  const path = world.file('a.zip', zip({ 'n.txt': 'The code is 4417.' }));
  world.server.steps.push({ calls: [['view_image', { path: `${path}!/n.txt` }]] });
  await world.send(['Go on.', '--context', 'c']);
  expect(world.server.last.text).toContain('4417');
  await world.mur(['agent', 'perm', 'deny-path', 'eye', path]);
  await world.mur(['agent', 'restart', 'eye']);
  world.server.steps.push({ calls: [['read_text', { path: `${path}!/n.txt` }]] });
  await world.send(['Again.', '--context', 'c']);
  expect(world.server.last.text).not.toContain('4417');
});

test('send takes a path that leads into a file', async ({ world }) => {
  world.model();
  world.agent();
  const path = `${world.file('a.zip', zip({ 'p.png': await png() }))}!/p.png`;
  expect(statuses(await world.send(['What?', '--image', path]))).toEqual([`${path} delivered`]);
});

test('a sheet takes no row for itself, asks about no inner file twice, and names the rows that it adds', async ({
  world,
}) => {
  world.model();
  world.file('p.png', await png());
  const run = () => world.mur(['look', 'What?', '.', '--each', '--out', 'out.xlsx']);
  await run();
  world.file('m.eml', mail('Two bills.', { 'a.pdf': typedPdf(['A']), 'b.pdf': typedPdf(['B']) }));
  world.file('~$open.docx', 'owner');
  expect((await run()).stderr).toContain('Added 2 rows for Office files, mail or ZIPs: m.eml!/a.pdf, m.eml!/b.pdf.');
  expect((await run()).stderr).toContain('3 files: 0 answered, 3 answered earlier');
  expect(world.server.requests).toHaveLength(3);
});

test('find names the file inside, from the index too, and keeps no private key', async ({ world }) => {
  world.file('a.zip', zip({ 'm.eml': mail('Hello.', { 'bill.pdf': typedPdf(['First', 'Larch boards']) }) }));
  world.file('notes.md', 'Order larch.');
  world.file('key.txt', `-----BEGIN PRIVATE KEY-----\n${'larch'.repeat(12)}\n-----END PRIVATE KEY-----\n`);
  for (const _ of ['read', 'indexed']) {
    const { stdout, stderr } = await world.mur(['find', 'larch', '.']);
    expect(stdout).toBe('./a.zip!/m.eml!/bill.pdf:2: Larch boards\n./notes.md:1: Order larch.\n');
    expect(stderr).toContain('key.txt');
  }
  expect((await world.mur(['find', 'larch', 'a.zip!/m.eml'])).stdout).toContain('a.zip!/m.eml!/bill.pdf:2:');
  await world.mur(['find', 'larch', 'key.txt'], { exit: 1 });
  const db = new DatabaseSync(world.murPath('text.db'));
  expect(JSON.stringify(db.prepare('SELECT lines FROM pages').all())).not.toContain('larchlarch');
  db.close();
});

test('find names what it did not search: hidden files inside, and text that is not UTF-8', async ({ world }) => {
  world.file('a.zip', zip({ '.env': 'larch', 'n.txt': 'oak' }));
  world.file('b.csv', Buffer.from('\ufefflarch', 'utf16le'));
  for (const _ of ['read', 'indexed']) {
    const { stderr } = await world.mur(['find', 'larch', '.'], { exit: 1 });
    expect(stderr).toMatch(/a\.zip not searched.*1 hidden file/);
    expect(stderr).toMatch(/b\.csv not searched.*UTF-8/);
  }
});

test('text and evidence give no box for a file that is not drawn', async ({ world }) => {
  world.model();
  world.file('bill.txt', 'Subtotal  10.00\r\nTotal  12.00\r\n');
  const { pages } = JSON.parse((await world.mur(['text', 'bill.txt', '--json'])).stdout);
  expect(pages[0].lines).toEqual([{ text: 'Subtotal  10.00' }, { text: 'Total  12.00' }]);
  world.server.otherwise = () => ({ text: '{"total":12}' });
  const { evidence } = await look(world, ['Read.', 'bill.txt', '--fields', 'total:number', '--report', 'r.html']);
  expect(evidence['/total']).toEqual({ status: 'found', image: expect.any(String), page: 1, text: 'Total 12.00' });
  expect(readFileSync(`${world.pics}/r.html`, 'utf8')).toContain('Total 12.00');
});

test('passages hold every word once, in order', () => {
  const word = fc.stringMatching(/^[a-z]{1,9}$/);
  const lines = fc.array(fc.array(word, { maxLength: 600, size: 'max' }), { maxLength: 4 });
  const paragraphs = fc.array(
    lines.map((it) => it.map((words) => words.join(' ')).join('\n')),
    { maxLength: 5 },
  );
  const property = fc.property(paragraphs, (texts) => {
    const passages = passagesOf(texts.map((text) => ({ type: 'paragraph', text })));
    expect(passages.join(' ').match(/\S+/g)).toEqual(texts.join(' ').match(/\S+/g));
    for (const passage of passages) expect(passage.length).toBeLessThan(2100);
  });
  fc.assert(property, { seed: 25, numRuns: 40 });
});
