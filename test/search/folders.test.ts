// A question about a folder, through the built command. The hub has nothing, so words alone rank.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { beforeEach, expect } from 'vitest';
import { png } from '../support/draw.ts';
import { onePage, print, typedPdf } from '../support/pdf.ts';
import { serving, test } from '../support/world.ts';

const NARROW = { context_window: 8000, max_tokens: 500, vision: { max_images: 2 } };
const WARRANTY = 'Terms for the boiler\nThe warranty ends on 14 March 2027\nPrice   2,349.00';
const KEY = `-----BEGIN PRIVATE KEY-----\n${'boiler'.repeat(10)}\n-----END PRIVATE KEY-----\n`;

beforeEach(async ({ world }) => {
  world.env.HF_ENDPOINT = await serving((_, response) => response.writeHead(404).end());
});

function fill(world, count = 12) {
  const filler = 'The minutes were read and adopted without objection\n'.repeat(40);
  for (let n = 0; n < count; n++) world.file(`docs/minutes/${n}.pdf`, typedPdf([`${filler}Sitting ${n}`]));
  world.file('docs/house/boiler.pdf', typedPdf(['A cover letter', WARRANTY]));
}

const look = async (world, ...args) => JSON.parse((await world.mur(['look', ...args, '--json'])).stdout);

test('a folder that fits goes whole, without its hidden files and keys', async ({ world }) => {
  world.model();
  world.file('docs/a.pdf', typedPdf(['First', 'Second']));
  world.file('docs/sub/photo.txt', 'Third');
  world.file('docs/.env', 'SECRET=walrus');
  world.file('docs/key.pem', KEY);
  const calls = ['docs/.env', 'docs/key.pem', '../other.txt'].map((path) => ['read_text', { path }]);
  world.file('../other.txt', 'narwhal');
  world.server.steps.push({ calls: [...calls, ['find_text', { path: 'docs', query: 'third' }]] });
  const { searched } = await look(world, 'What is here?', 'docs');
  expect(searched.used).toEqual([
    { file: 'docs/a.pdf', pages: [1, 2] },
    { file: 'docs/sub/photo.txt', pages: [1] },
  ]);
  expect(world.server.last.pictures).toHaveLength(2);
  expect(world.server.last.text).toMatch(/All that was read is above[\s\S]*photo\.txt, page 1: Third/);
  expect(world.server.last.text).not.toMatch(/walrus|narwhal|boilerboiler/);
});

test('of a large folder, both are told that the model has a part, and the answer gets sources', async ({ world }) => {
  world.model('chat', NARROW);
  fill(world);
  world.file('docs/torn.pdf', '%PDF-1.7\n');
  world.server.otherwise = () => ({ text: 'It cost 2349 and is covered until 2027-03-14, with 3 visits (page 2).' });
  const question = 'What did I spend on the boiler?';
  const { searched, sources } = await look(world, question, 'docs');
  expect(searched).toMatchObject({ files: 13, used: [{ file: 'docs/house/boiler.pdf', pages: [1, 2] }] });
  expect(searched.skipped.map(({ file }) => file)).toEqual(['docs/torn.pdf']);
  expect(world.server.last.text).toMatch(/13 files in docs were searched.*only a part/);
  const place = { status: 'found', file: 'docs/house/boiler.pdf', page: 2, box: expect.any(Object) };
  expect(sources).toEqual([
    { text: '2349', ...place },
    { text: '2027-03-14', ...place },
    { text: '3', status: 'not-found' },
  ]);
  // Around the amount, and not its whole line.
  expect(sources[0].box.x).toBeGreaterThan(80);

  const { stderr } = await world.mur(['look', question, 'docs']);
  for (const words of [
    /Searched 13 files/,
    /words alone/,
    /torn\.pdf/,
    /2349 +docs\/house\/boiler\.pdf, page 2/,
    /docs -r --each --fields/,
  ]) {
    expect(stderr).toMatch(words);
  }
});

test("a file is found by its name and its folder's, and its receipt names no flag that a folder refuses", async ({
  world,
}) => {
  world.model('chat', NARROW);
  fill(world);
  world.file('docs/note.txt', 'Ask for the invoice of the garage');
  world.file('docs/garage/invoice_2.pdf', typedPdf(['Brake pads 80.00', 'Pay the garage in a week', 'Thank you']));
  const { stdout } = await world.mur(['find', '--meaning', 'the garage invoice', 'docs', '--limit', '1']);
  expect(stdout).toMatch(/^docs\/garage\/invoice_2\.pdf:/);
  const { images } = await look(world, 'What is on the invoice of the garage?', 'docs');
  expect(images[0].note).toMatch(/^Of 3 pages.*ask about this file alone\.$/);
});

test('more documents than a request takes are searched, and a picture beside them still goes', async ({ world }) => {
  world.model('chat', { vision: { max_images: 2 } });
  const names = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}.pdf`);
  for (const name of names) world.file(name, typedPdf([`The text of ${name}`]));
  world.file('photo.png', await png());
  const { searched, images } = await look(world, 'Compare them.', 'photo.png', ...names);
  expect(searched.used.map(({ file }) => file)).toEqual(names);
  expect(images.map(({ name, status }) => [name, status])).toEqual([
    ['photo.png', 'delivered'],
    ['a.pdf', 'delivered'],
  ]);
});

test('fields are checked against the pages that went only as text', async ({ world }) => {
  world.model('chat', NARROW);
  world.file('docs/bill.txt', 'Total  12.00\n');
  world.server.otherwise = () => ({ text: '{"total": 12}' });
  const { evidence } = await look(world, 'Read.', 'docs', '--fields', 'total:number', '--evidence');
  expect(evidence['/total']).toEqual({ status: 'found', image: 'docs/bill.txt', page: 1, text: 'Total 12.00' });
});

test('a folder with nothing to read is an error, and no model is asked', async ({ world }) => {
  world.model();
  world.file('docs/torn.pdf', '%PDF-1.7\n');
  expect((await world.mur(['look', 'What?', 'docs'], { exit: 3 })).stderr).toMatch(/no file in docs[\s\S]*torn\.pdf/);
  expect(world.server.requests).toEqual([]);
});

test('an agent finds only what it may read, and its answer gets sources', async ({ world }) => {
  world.model('chat', NARROW);
  fill(world, 1);
  world.file('docs/private/boiler.txt', 'The boiler warranty password is walrus');
  await world.mur(['find', 'walrus', 'docs']);
  world.agent({ entitlements: { filesystem: { read: [world.pics], deny: [join(world.pics, 'docs/private')] } } });
  world.server.steps.push(
    { calls: [['search_files', { query: 'boiler warranty', path: 'docs' }]] },
    { text: 'On 14 March 2027.' },
  );
  const { sources } = await world.send('When does it end?');
  expect(world.server.last.text).toContain('boiler.pdf, page 2:\nTerms for the boiler');
  expect(world.server.last.text).not.toMatch(/walrus|private/);
  expect(sources).toMatchObject([{ text: '14 March 2027', file: join(world.pics, 'docs/house/boiler.pdf'), page: 2 }]);
  expect(readFileSync(world.murPath('agents/eye/pictures', sources[0].sha256), 'latin1')).toContain('14 March 2027');
});

test('for a model without tools, mur searches the folder that the message names', async ({ world }) => {
  world.model('chat', { ...NARROW, capabilities: ['chat', 'vision'] });
  fill(world);
  world.agent();
  const { searched, notices } = await world.send(`When does the warranty end? ${join(world.pics, 'docs')}`);
  expect(searched.used).toEqual([{ file: join(world.pics, 'docs/house/boiler.pdf'), pages: [2] }]);
  expect(notices[0]).toMatch(/^Searched 13 files/);
});

test("a deleted file's words leave both full-text indexes", async ({ world }) => {
  world.file('kept.txt', 'Something else');
  const path = world.file('gone.txt', '9x7qz');
  await world.mur(['find', '--meaning', '9x7qz', '.']);
  rmSync(path);
  await world.mur(['find', '--meaning', '9x7qz', '.'], { exit: 1 });
  expect(readFileSync(world.murPath('text.db'), 'latin1')).not.toMatch(/9x7|x7q|7qz/);
});

test('a document with one damaged page is indexed with its fault, and not read again', async ({ world }) => {
  world.file('a.pdf', onePage(`${print('(Boiler warranty)')} BT (open`));
  const find = () => world.mur(['find', 'warranty', 'a.pdf']);
  expect((await find()).stderr).toMatch(/not searched in full.*damaged/);
  const index = new DatabaseSync(world.murPath('text.db'));
  index.exec("UPDATE pages SET lines = replace(lines, 'Boiler', 'Indexed')");
  index.close();
  expect(await find()).toMatchObject({
    stdout: 'a.pdf:1: Indexed warranty\n',
    stderr: expect.stringMatching(/not searched in full.*damaged/),
  });
});

test('--limit cuts the hits of a plain find too, whose query may hold any character', async ({ world }) => {
  world.file('a.txt', 'say "a" OR b* 1\nsay "a" OR b* 2\nsay "a" OR b* 3');
  for (const _ of ['read', 'indexed']) {
    const { stdout } = await world.mur(['find', '"a" OR b*', '.', '--limit', '2']);
    expect(stdout.trim().split('\n')).toHaveLength(2);
  }
});
