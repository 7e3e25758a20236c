// A question is about all of a document, and its answer is traced to the print.
import { expect } from 'vitest';
import { typedPdf } from '../support/pdf.ts';
import { test } from '../support/world.ts';

const SUBJECTS = { 17: 'The notice period is ninety days.', 23: 'The deposit is 1,200.00 pounds.' };
const LEASE = typedPdf(Array.from({ length: 30 }, (_, i) => SUBJECTS[i + 1] ?? `Clause ${i + 1} is of no interest.`));
const INVOICE = typedPdf(['Harbour Books\nSubtotal       30,00', 'Total EUR      34,73']);

async function look(world, ...args) {
  const { stdout, stderr } = await world.mur(['look', ...args, '--json']);
  return { ...JSON.parse(stdout), stderr };
}

test('every page goes when they fit', async ({ world }) => {
  world.model();
  const { images } = await look(world, 'What is the total?', world.file('a.pdf', INVOICE));
  expect(images[0].pages).toEqual({ count: 2, shown: [1, 2], text: [1, 2] });
  expect(world.server.last.pictures).toHaveLength(2);
  expect(world.server.last.text).toContain('Total EUR  34,73');
});

test('otherwise those that match, and model and user are told', async ({ world }) => {
  world.model('chat', { vision: { max_images: 1 } });
  const path = world.file('lease.pdf', LEASE);
  const { stderr } = await world.mur(['look', 'How long is the notice period?', path]);
  expect(world.server.last.pictures).toHaveLength(1);
  expect(world.server.last.text).toContain('The deposit is');
  for (const told of [stderr, world.server.last.text]) expect(told).toMatch(/page 17\b/);
});

test('a follow-up gets the page that matches it', async ({ world }) => {
  world.model('chat', { vision: { max_images: 2 } });
  world.agent();
  const { contextId } = await world.send(['What is the notice period?', '--image', world.file('lease.pdf', LEASE)]);
  const { images } = await world.send(['And the deposit?', '--context', contextId]);
  expect(images.flatMap(({ pages }) => pages.shown)).toContain(23);
});

test('--pages chooses, in look and in send', async ({ world }) => {
  world.model();
  world.agent();
  const path = world.file('lease.pdf', LEASE);
  const looked = await look(world, 'What?', path, '--pages', '2-3,9');
  expect(world.server.last.text).not.toContain('notice period');
  const sent = await world.send(['What?', '--image', path, '--pages', '2-3,9']);
  for (const { images } of [looked, sent]) expect(images[0].pages.shown).toEqual([2, 3, 9]);
  expect((await world.mur(['look', 'What?', path, '--pages', '31'], { exit: 3 })).stderr).toContain('30 pages');
});

test('--evidence marks values without changing them or asking again', async ({ world }) => {
  world.model();
  const answer = { vendor: 'Harbour Books', total: 30, tip: 5 };
  world.server.otherwise = () => ({ text: JSON.stringify(answer) });
  const args = ['Read this.', world.file('a.pdf', INVOICE), '--fields', 'vendor, total:number, tip:number'];
  const result = await look(world, ...args, '--evidence');
  expect(result.answer).toEqual(answer);
  expect(world.server.requests).toHaveLength(1);
  expect(result.evidence).toMatchObject({
    '/vendor': { status: 'found', image: result.images[0].id, page: 1 },
    '/total': { status: 'doubtful', detail: expect.stringContaining('Total EUR 34,73') },
    '/tip': { status: 'not-found' },
  });

  const { stderr } = await world.mur(['look', ...args, '--evidence']);
  expect(['vendor', 'total', 'tip'].map((name) => stderr.includes(name))).toEqual([false, true, true]);
});
