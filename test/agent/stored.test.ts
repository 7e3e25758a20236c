// What earlier releases stored. The homes in test/fixtures are never edited; a new format adds one.

import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'vitest';
import { fixture, numbered } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { fates, ROOT, serving, test } from '../support/world.ts';

test('a home of format 1 opens whole, and goes on', async ({ world }) => {
  cpSync(join(ROOT, 'test/fixtures/home-v1'), world.murPath(), { recursive: true });
  const printed = async (...args) => (await world.mur(args)).stdout;
  expect(await printed('model', 'list')).toMatch(/eyes +anthropic +m +default\nwords +ollama/);
  expect(await printed('agent', 'perm', 'show', 'eye')).toMatch(
    /read +~\/pics\n[\s\S]*host +camera\.local:8080\nsend +expert/,
  );
  expect(await printed('agent', 'mcp', 'list', 'expert')).toContain('https://example.com/mcp');
  expect(JSON.parse(await printed('agent', 'expose', 'expert', '--json'))).toEqual({
    url: 'http://127.0.0.1:8420/',
    token: 'not-a-secret',
    postToken: expect.any(String),
  });

  const { turns } = JSON.parse(await printed('agent', 'history', 'eye', 'kept', '--json'));
  expect(turns.map((turn) => [turn.state, turn.text, fates(turn)])).toEqual([
    ['completed', 'Four colours.', ['delivered', 'damaged', 'delivered']],
    ['failed', '', []],
    ['completed', '{"colour":"red"}', ['described']],
  ]);
  for (const { sha256: hash } of turns.flatMap(({ images }) => images.flatMap(({ sent = [] }) => sent))) {
    expect(sha256(readFileSync(world.murPath('agents/eye/pictures', hash)))).toBe(hash);
  }

  world.model();
  await world.send(['And now?', '--context', 'kept']);
  expect(world.server.last.text).toMatch(
    /^You inspect cars\.[\s\S]*What is this\?[\s\S]*Four colours\.[\s\S]*And now\?/,
  );
  expect(world.server.last.pictures).toHaveLength(3);
});

test.for([2, 3, 4, 5, '5-records-4'])('a home of format %s opens whole, and goes on', async (version, { world }) => {
  cpSync(join(ROOT, `test/fixtures/home-v${version}`), world.murPath(), { recursive: true });
  world.model();
  expect((await world.mur(['agent', 'start', 'eye'])).stderr).toBe('');
  const { turns } = JSON.parse(
    (await world.mur(['agent', 'history', 'eye', 'kept', '--json', '--save', 'out'])).stdout,
  );
  expect(turns.map((turn) => [turn.error?.code, turn.text || turn.partialText, fates(turn), turn.notices])).toEqual([
    [undefined, 'A number, and', ['delivered', 'damaged'], ['The answer was cut off at the limit on its length.']],
    ['canceled', 'Stopped half', ['delivered'], undefined],
    ['interrupted', 'Killed half', ['delivered'], undefined],
  ]);
  expect(readdirSync(join(world.pics, 'out'))).toHaveLength(3);

  await world.send(['And now?', '--context', 'kept']);
  expect(world.server.last.text).toMatch(/A number, and[\s\S]*Stopped half[\s\S]*Killed half[\s\S]*And now\?/);
  expect(world.server.last.pictures.map(sha256)).toEqual(turns.map(({ images }) => images[0].sent[0].sha256));
});

test('a timeline of format 5 opens whole, and its unsent notification goes out', async ({ world }) => {
  cpSync(join(ROOT, 'test/fixtures/home-v5'), world.murPath(), { recursive: true });
  world.model();
  const { stdout } = await world.mur(['agent', 'events', 'door']);
  expect(stdout).toMatch(/porch +A courier\.\n.*porch +GAP until now\. The agent was not running\./);
  const posts = [];
  const url = await serving(async (request, response) => {
    if (request.method === 'POST') posts.push(await json(request));
    response.end();
  });
  const watches = [{ id: 'porch', source: url, ask: 'Who is this?', notify: url }];
  world.file(world.murPath('agents/door/profile.yaml'), JSON.stringify({ watches }));
  await world.mur(['agent', 'start', 'door']);
  await expect.poll(() => posts[0]?.text, { timeout: 30_000 }).toBe('A courier.');
});

test.for([1, 2, 3, 4])('a text.db of format %i gives its text and hits, with no reader', async (version, { world }) => {
  cpSync(join(ROOT, `test/fixtures/text-v${version}`), world.murPath(), { recursive: true });
  world.file('a.png', fixture(`text-v${version}/error.png`));
  expect(await world.mur(['text', 'a.png'])).toMatchObject({ stdout: 'Error E4021\n', stderr: '' });
  expect((await world.mur(['find', 'e4021', 'a.png'])).stdout).toBe('a.png:1: Error E4021\n');
  expect(existsSync(join(world.home, '.cache'))).toBe(false);
});

test('conversations of a later format are left alone', async ({ world }) => {
  world.model();
  world.agent();
  new DatabaseSync(world.murPath('agents/eye/conversations.db')).exec('PRAGMA user_version = 99');
  expect((await world.mur(['agent', 'start', 'eye'], { exit: 1 })).stderr).toContain('newer mur');
});

test('of a very long conversation only the end is read, and a picture from its start comes back by its id', async ({
  world,
}) => {
  world.model('chat', { context_window: 100_000 });
  world.agent();
  const [{ id }] = (
    await world.send(['First.', '--context', 'long', '--image', world.file('a.png', await numbered(1))])
  ).images;
  for (let n = 0; n < 12; n++) await world.send(['word '.repeat(20_000), '--context', 'long']);
  world.server.steps.push({ calls: [['view_image', { id }]] });
  await world.send(['Again.', '--context', 'long']);
  expect(world.server.last).toMatchObject({
    pictures: [await numbered(1)],
    text: expect.stringContaining('first 11 turns'),
  });
});

test('a turn that cannot be stored is still answered, and is stored once it can be', async ({ world }) => {
  world.model();
  world.agent();
  const gate = world.server.gate();
  const running = world.send(['First.', '--context', 'talk']);
  await gate.reached;
  const other = new DatabaseSync(world.murPath('agents/eye/conversations.db'));
  other.exec('BEGIN IMMEDIATE');
  gate.open();
  expect(await running).toMatchObject({
    text: 'At last.',
    notices: [expect.stringMatching(/not stored yet[\s\S]*Another program/)],
  });
  other.close();
  await world.send(['Second.', '--context', 'talk']);
  expect(world.server.last.text).toContain('At last.');
});
