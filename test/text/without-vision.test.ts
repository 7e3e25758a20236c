// A model without vision gets the text that a file itself has.
import { expect } from 'vitest';
import { typedPdf } from '../support/pdf.ts';
import { fates, test } from '../support/world.ts';

const INVOICE = typedPdf(['Harbour Books', `Total EUR 34,73${'\n'.repeat(30)}Thank you`]);

function blindAgent(world, entry = {}) {
  world.model('chat', { capabilities: ['chat', 'tools'], ...entry });
  world.agent();
  return world.file('a.pdf', INVOICE);
}

test('an attached PDF goes as text after the notice, once, and the user is told', async ({ world }) => {
  const turn = await world.send(['What is the total?', '--image', blindAgent(world)]);
  expect(world.server.last.text).toMatch(/\[image not shown.*Harbour Books.*Total EUR 34,73/s);
  expect(world.server.last.pictures).toEqual([]);
  expect(fates(turn)).toEqual(['model-cannot-see']);
  expect(turn.notices).toEqual(['In place of its pictures, the model got the text that a.pdf itself has.']);

  const next = await world.send(['And the total again?', '--context', turn.contextId]);
  expect(world.server.last.text.match(/34,73/g)).toHaveLength(1);
  expect([next.images, next.notices]).toEqual([[], undefined]);
});

test('so does a named PDF, and one for a model that turns out not to see', async ({ world }) => {
  const path = blindAgent(world, { capabilities: undefined });
  world.server.steps.push({ status: 500, message: 'image input is not supported' });
  for (const question of [['What is the total?', '--image', path], [`What is the total in ${path}?`]]) {
    expect(fates(await world.send(question))).toEqual(['model-cannot-see']);
    expect(world.server.last.text).toContain('Total EUR 34,73');
  }
});

test("view_image gives a page's text, or a region's", async ({ world }) => {
  const path = blindAgent(world);
  const { notices } = await world.use(['view_image', { path, page: 2 }]);
  expect(world.server.last.text).toMatch(/It has 2 pages.*Total EUR 34,73.*Thank you/s);
  expect(world.server.last.text).not.toContain('Harbour');
  expect(notices).toEqual([expect.stringContaining('for page 2 of 2.')]);

  await world.use(['view_image', { path, page: 2, region: { x: 0, y: 0, width: 590, height: 200 } }]);
  expect(world.server.last.text).toContain('Part of the text of page 2:\nTotal EUR 34,73');
  expect(world.server.last.text).not.toContain('Thank you');
});

test('of a long PDF it gets the pages that match, also for a follow-up', async ({ world }) => {
  blindAgent(world, { context_window: 4000 });
  const subjects = { 17: 'The notice period is ninety days.', 53: 'The deposit is 1,200.00 pounds.' };
  const filler = '\nNothing here is of any interest.'.repeat(10);
  const lease = typedPdf(Array.from({ length: 60 }, (_, i) => (subjects[i + 1] ?? 'Clause') + filler));
  const turn = await world.send(['What is the notice period?', '--image', world.file('lease.pdf', lease)]);
  expect(world.server.last.text).toContain('ninety days');
  expect(world.server.last.text).not.toContain('deposit');
  expect(turn.notices).toEqual([expect.stringMatching(/for pages 1–\d+, 17 of 60\./)]);
  await world.send(['And the deposit?', '--context', turn.contextId]);
  expect(world.server.last.text).toContain('1,200.00');
});
