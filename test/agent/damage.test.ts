// Stored pictures and databases that were damaged behind the agent's back.
import { copyFileSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { numbered } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { test } from '../support/world.ts';

const agent = (world, [verb, ...args], options?) => world.mur(['agent', verb, 'eye', ...args], options);
const database = (world) => world.murPath('agents/eye/conversations.db');
const pictures = (world, ...name) => world.murPath('agents/eye/pictures', ...name);
const saved = (world) =>
  readdirSync(join(world.pics, 'out')).map((name) => readFileSync(join(world.pics, 'out', name)));
const LOSS = /conversations\.db was emptied, deleted or replaced/;

async function askAndStop(world, picture, profile = {}) {
  world.model();
  world.agent(profile);
  await world.send(['What?', '--context', 'talk', '--image', world.file('a.png', picture)]);
  await agent(world, ['stop']);
}

test('a changed picture goes neither to a model nor to --save, and sending it again mends it', async ({ world }) => {
  const picture = await numbered(1);
  await askAndStop(world, picture);
  // Another sound picture, which only the hash tells from the right one.
  writeFileSync(pictures(world, sha256(picture)), await numbered(2));
  const save = (exit) => agent(world, ['history', 'talk', '--save', 'out'], { exit });
  expect((await save(1)).stderr).toMatch(/a\.png was not saved\. Its stored copy is damaged/);
  expect(saved(world)).toEqual([]);

  const { notices } = await world.send(['And now?', '--context', 'talk'], { exit: null });
  expect(world.server.last).toMatchObject({ pictures: [], text: expect.stringContaining('stored copy is damaged') });
  expect(notices).toEqual([expect.stringMatching(/a\.png was not shown: Its stored copy is damaged/)]);

  await world.send(['Anew.', '--context', 'other', '--image', 'a.png']);
  await world.send(['And now?', '--context', 'talk']);
  expect(world.server.last.pictures).toEqual([picture]);
  await save(0);
  expect(saved(world)).toEqual([picture]);
});

test.for([
  ['an emptied', truncateSync],
  ['a deleted', rmSync],
])('%s database is reported until its pictures are forgotten', async ([, lose], { world }) => {
  const picture = await numbered(1);
  await askAndStop(world, picture);
  lose(database(world));
  for (const verb of ['status', 'start', 'status']) expect((await agent(world, [verb])).stderr).toMatch(LOSS);
  expect((await agent(world, ['logs'])).stdout).toMatch(LOSS);
  await agent(world, ['history', 'lost-conversations', '--save', 'out']);
  expect(saved(world)).toEqual([picture]);
  await agent(world, ['forget', 'lost-conversations']);
  expect([readdirSync(pictures(world)), (await agent(world, ['status'])).stderr]).toEqual([[], '']);
});

test.for([{ days: 7 }, { max_bytes: 1 }])('lost pictures fall under retention %o', async (retention, { world }) => {
  const picture = await numbered(1);
  await askAndStop(world, picture, { retention });
  rmSync(database(world));
  utimesSync(pictures(world, sha256(picture)), 1e9, 1e9);
  expect((await agent(world, ['start'])).stderr).toMatch(LOSS);
  expect(readdirSync(pictures(world))).toEqual([]);
});

test('after an older copy is restored, only the later pictures are lost', async ({ world }) => {
  await askAndStop(world, await numbered(1));
  copyFileSync(database(world), join(world.home, 'backup'));
  await askAndStop(world, await numbered(2));
  copyFileSync(join(world.home, 'backup'), database(world));
  await agent(world, ['forget', 'lost-conversations']);
  expect(readdirSync(pictures(world))).toEqual([sha256(await numbered(1))]);
});

test('a database without pictures that is deleted under a running agent is reported', async ({ world }) => {
  world.model();
  world.agent();
  await world.send('Hello.');
  expect((await agent(world, ['status'])).stderr).toBe('');
  rmSync(database(world));
  expect((await agent(world, ['status'])).stderr).toContain('while the agent ran');
  expect((await agent(world, ['restart'])).stderr).toMatch(LOSS);
});
