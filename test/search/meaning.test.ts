// The real meaning model, which the first run downloads.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cachePath } from '../../src/base/home.ts';
import { typedPdf } from '../support/pdf.ts';
import { openWorld, ROOT } from '../support/world.ts';

const world = await openWorld();
const PAGES = [
  'The committee adopted the minutes of its last sitting',
  'Flight 12 departs at 06:35 from gate nine',
  'Dental surgery: one filling and a cleaning of the teeth',
  'Garage: new brake pads and a clutch',
];

beforeAll(async () => {
  // The caller's cache and network settings, with a home of our own.
  world.env = { ...process.env, ...world.env, HOME: process.env.HOME, MUR_CACHE: cachePath() };
  await world.mur(['model', 'pull', 'meaning']);
}, 600_000);

afterAll(async () => {
  await world.mur(['model', 'unload']);
  await world.close();
});

function vectorCount() {
  const db = new DatabaseSync(world.murPath('text.db'));
  const { count } = db.prepare('SELECT count(*) AS count FROM vectors').get();
  db.close();
  return count;
}

test('find --meaning finds a page that has no word of the question, and its vectors go with its file', async () => {
  const paths = PAGES.map((text, i) => world.file(`docs/${i}.pdf`, typedPdf([text])));
  const find = () => world.mur(['find', '--meaning', 'toothache', 'docs', '--limit', '1'], { exit: null });
  expect((await find()).stdout).toBe(`docs/2.pdf:1: ${PAGES[2]}\n`);
  expect(vectorCount()).toBe(4);
  rmSync(paths[2]);
  expect((await find()).stdout).toBe('');
  expect(vectorCount()).toBe(3);
});

test('a single word finds a page that has its subject in one sentence among others', async () => {
  const lease = join(ROOT, 'examples/lease.pdf');
  expect((await world.mur(['find', '--meaning', 'pets', lease, '--limit', '1'])).stdout).toContain('one cat');
  expect((await world.mur(['find', '--meaning', 'astronomy', lease], { exit: null })).stdout).toBe('');
});

test('in one document, the page that is nearest in meaning is shown', async () => {
  world.model('chat', { vision: { max_images: 1 } });
  world.file('long.pdf', typedPdf(PAGES));
  const { images } = JSON.parse((await world.mur(['look', 'When is my plane leaving?', 'long.pdf', '--json'])).stdout);
  expect(images[0].pages.shown).toEqual([2]);
});
