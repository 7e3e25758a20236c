// Listing, saving and deleting conversations.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'vitest';
import { noise, numbered } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { test } from '../support/world.ts';

const agent = async (world, ...[verb, ...args]) => (await world.mur(['agent', verb, 'eye', ...args])).stdout;
const contexts = async (world) => JSON.parse(await agent(world, 'history', '--json')).map(({ contextId }) => contextId);
const stored = (world) => readdirSync(world.murPath('agents/eye/pictures')).sort();
const tell = (world, context, text, ...pictures) =>
  world.send([
    text,
    '--context',
    context,
    ...pictures.flatMap((bytes, i) => ['--image', world.file(`${i}.png`, bytes)]),
  ]);
/** 750 kB. */
const heavy = (seed) => noise(500, 500, seed).png().toBuffer();

function backdate(world, context, days) {
  const db = new DatabaseSync(world.murPath('agents/eye/conversations.db'), { timeout: 5000 });
  const then = new Date(Date.now() - days * 86_400_000).toISOString();
  db.prepare('UPDATE turns SET updated_at = ? WHERE context_id = ?').run(then, context);
  db.close();
}

test('history lists conversations, prints one with its failed turns, and saves its originals', async ({ world }) => {
  world.model();
  world.agent();
  await tell(world, 'trip', 'Where\nis \x1b[2Jthis?', await numbered(1));
  world.server.steps.push({ status: 404, message: 'Gone.' });
  await world.send(['Doomed.', '--context', 'trip'], { exit: 1 });
  await tell(world, 'other', 'Hello.', await numbered(2));
  await agent(world, 'stop');

  expect(await agent(world, 'history')).toMatch(/other .* 1 +Hello\.\ntrip .* 2 +Where is \[2Jthis\?\n/);
  const printed = await agent(world, 'history', 'trip', '--save', 'out');
  expect(printed).toMatch(/> \[0\.png\]\nAn answer\.\n✓ 0\.png 64×64\n\n.*\n> Doomed\.\n\(failed\) .*Gone/);
  expect(readdirSync(`${world.pics}/out`).map((name) => readFileSync(`${world.pics}/out/${name}`))).toEqual([
    await numbered(1),
  ]);
  const { turns } = JSON.parse(await agent(world, 'history', 'trip', '--json'));
  expect(turns).toMatchObject([{ text: 'An answer.', images: [{ status: 'delivered' }] }, { state: 'failed' }]);
  expect((await world.mur(['agent', 'history', 'eye', 'tirp'], { exit: 1 })).stderr).toContain('mur agent history eye');
});

test('an original that was deleted by hand is named, and the others are saved', async ({ world }) => {
  world.model();
  world.agent();
  const [lost, kept] = await Promise.all([1, 2].map(numbered));
  await tell(world, 'trip', 'Where?', lost, kept);
  rmSync(world.murPath(`agents/eye/pictures/${sha256(lost)}`));
  const { stderr } = await world.mur(['agent', 'history', 'eye', 'trip', '--save', 'out'], { exit: 1 });
  expect(stderr).toMatch(/Saved 1 picture in out\.\n.*0\.png was not saved\. Its stored copy has been deleted/);
  expect(readdirSync(`${world.pics}/out`).map((name) => readFileSync(`${world.pics}/out/${name}`))).toEqual([kept]);
});

test('forget leaves no trace of a conversation, and spares what another uses', async ({ world }) => {
  world.model();
  world.agent();
  const [own, shared] = await Promise.all([1, 2].map(numbered));
  await tell(world, 'secret', 'The password is swordfish.', own, shared);
  await tell(world, 'kept', 'Hello.', shared);
  await agent(world, 'forget', 'secret');
  expect([await contexts(world), stored(world)]).toEqual([['kept'], [sha256(shared)]]);
  for (const name of ['conversations.db', 'conversations.db-wal']) {
    expect(readFileSync(world.murPath('agents/eye', name), 'latin1')).not.toContain('swordfish');
  }
  backdate(world, 'kept', 29);
  expect(await agent(world, 'forget', '--older-than', '30d')).toBe('Forgot 0 conversations.\n');
  expect(await agent(world, 'forget', '--older-than', '4w')).toBe('Forgot 1 conversation.\n');
  expect(stored(world)).toEqual([]);
  await world.mur(['agent', 'forget', 'eye', '--older-than', '3m'], { exit: 2 });
  await world.mur(['agent', 'forget', 'eye'], { exit: 2 });
});

test('a running turn keeps its pictures and its conversation', async ({ world }) => {
  world.model();
  world.agent();
  const picture = await numbered(1);
  await tell(world, 'old', 'Hello.', picture);
  const gate = world.server.gate();
  const running = tell(world, 'new', 'Wait.', picture);
  await gate.reached;
  await world.mur(['agent', 'forget', 'eye', 'new'], { exit: 1 });
  await agent(world, 'forget', '--older-than', '0d');
  gate.open();
  await running;
  expect([await contexts(world), stored(world)]).toEqual([['new'], [sha256(picture)]]);
});

test('retention.days deletes at start-up', async ({ world }) => {
  world.model();
  world.agent({ retention: { days: 7 } });
  for (const [context, days] of Object.entries({ young: 6, old: 8 })) {
    await tell(world, context, 'Hello.', await numbered(days));
    backdate(world, context, days);
  }
  await agent(world, 'restart');
  expect([await contexts(world), stored(world)]).toEqual([['young'], [sha256(await numbered(6))]]);
});

test('retention.max_bytes deletes the oldest conversations, and then the first turns of the only one', async ({
  world,
}) => {
  world.model();
  world.agent({ retention: { max_bytes: 2_000_000 } });
  for (const context of ['a', 'b', 'c']) await tell(world, context, 'Hello.', await heavy(context));
  expect(await contexts(world)).toEqual(['c', 'b']);
  for (const seed of ['d', 'e']) await tell(world, 'c', seed, await heavy(seed));
  const { turns } = JSON.parse(await agent(world, 'history', 'c', '--json'));
  expect([await contexts(world), turns.map(({ messages }) => messages[0].parts[0].text)]).toEqual([['c'], ['d', 'e']]);
  expect(stored(world)).toHaveLength(2);
});

test('a damaged database is named, with what to do', async ({ world }) => {
  world.model();
  world.agent();
  world.file(world.murPath('agents/eye/conversations.db'), 'not a database at all');
  const { stderr } = await world.mur(['agent', 'start', 'eye'], { exit: 1 });
  expect(stderr).toMatch(/Cannot open .*conversations\.db: file is not a database\.\n.*move it away/);
});
