// Tables as an agent stores them, through the page's server and with no browser.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished } from 'vitest';
import { numbered } from '../support/draw.ts';
import { ROOT, test } from '../support/world.ts';
import { eventually, serve } from './harness.ts';

const FIELDS = JSON.stringify({ fields: 'total:number', evidence: false });
const CORRECTION = { value: 2, evidence: {}, read: { '/total': 1 } };

async function clientOf(world) {
  world.model();
  world.server.otherwise = () => ({ text: '{"total":1}' });
  const { server, url } = await serve(world);
  onTestFinished(() => void server.kill());
  const at = (path, query = {}) => `${url.replace('/?', `/api/agents/eye${path}?`)}&${new URLSearchParams(query)}`;
  const thread = async (context) => (await fetch(at('/thread', { context, limit: 250 }))).json();
  const post = async (action, request, file?) => {
    const body = new FormData();
    for (const entry of Object.entries({ request: JSON.stringify(request), options: FIELDS })) body.set(...entry);
    if (file) body.set('file', file);
    expect(await (await fetch(at(`/tables/${action}`), { method: 'POST', body })).json()).toEqual({});
  };
  const idle = (context) =>
    eventually(async () => (await thread(context)).turns.every(({ steps }) => steps)).toBe(true);
  /** The table has the id of its conversation, and each row that of its file. */
  const create = async (table, [first, ...rest]) => {
    const rowOf = ({ name }) => ({ id: name, name });
    await post('create-table', { table, context: table, rows: [first, ...rest].map(rowOf) }, first);
    for (const file of rest) await post('set-file', { table, row: rowOf(file) }, file);
  };
  const csv = async (context, table = context) =>
    (await (await fetch(at('/tables/sheet', { context, table, limit: 250, kind: 'csv' }))).text())
      .trim()
      .split('\n')
      .slice(1);
  return { thread, post, idle, create, csv };
}

function countsIn(world) {
  const db = new DatabaseSync(world.murPath('agents/eye/conversations.db'), { timeout: 5000 });
  const counts = ['tables', 'table_rows'].map((name) => db.prepare(`SELECT count(*) AS n FROM ${name}`).get().n);
  db.close();
  return counts;
}

const picture = async (number) => new File([await numbered(number)], `${number}.png`);

test('a table of 260 files is downloaded whole, though few turns may wait', async ({ world }) => {
  world.agent({ limits: { max_queue: 2 } });
  const { create, idle, csv } = await clientOf(world);
  const files = Array.from({ length: 260 }, (_, i) => new File([`Bill ${i}`], `${i}.txt`));
  const gate = world.server.gate({ text: '{"total":1}' });
  await create('many', files);
  gate.open();
  await idle('many');
  expect(await csv('many')).toEqual(files.map(({ name }) => `${name},1,,not checked`));
});

test('the tables of the last release open whole, and go on', async ({ world }) => {
  // Its page wrote this home. The last retry of green.png failed, and so did the first turn of blue.png.
  cpSync(join(ROOT, 'test/fixtures/home-v2-tables'), world.murPath(), { recursive: true });
  const { thread, post, idle, csv } = await clientOf(world);
  const { tables, turns } = await thread('bills');
  expect(await Promise.all(tables.map(({ id }) => csv('bills', id)))).toEqual([
    [
      'red.png,1.5,,total (unread)',
      'green.png,2,,total (unread)',
      expect.stringMatching(/^cut.png,,"?not shown: /),
      'note.txt,9,,total (unread)',
      'blue.png,3,,total (unread)',
    ],
    ['red.png,red,,colour (unread)', 'green.png,green,,colour (unread)'],
  ]);
  expect(turns.filter(({ rowId }) => !rowId).map(({ asked }) => asked)).toMatchObject([
    [{ text: 'What are these?' }],
    [{ filename: 'black.png' }],
  ]);

  await post('change-question', { table: tables[1].id });
  await idle('bills');
  expect(await csv('bills', tables[1].id)).toEqual(['red.png,1,,not checked', 'green.png,1,,not checked']);
  expect(world.server.last.pictures).toHaveLength(1);
});

test('a table of format 4 opens with its correction, and is forgotten with its conversation', async ({ world }) => {
  cpSync(join(ROOT, 'test/fixtures/home-v4'), world.murPath(), { recursive: true });
  const { csv } = await clientOf(world);
  expect(await csv('table')).toEqual(['white.png,2.5,,not checked', 'black.png,,The file was not uploaded.,']);
  expect(countsIn(world)).toEqual([1, 2]);
  await world.mur(['agent', 'forget', 'eye', 'table']);
  expect(countsIn(world)).toEqual([0, 0]);
});

test('retention deletes a table, and the corrections of a single answer, with their conversation', async ({
  world,
}) => {
  world.agent();
  const { create, post, idle } = await clientOf(world);
  await create('old', [await picture(1), await picture(2)]);
  await idle('old');
  const { id } = await world.send(['Read.', '--context', 'single', '--fields', 'total:number']);
  for (const row of ['1.png', id]) await post('correct', { row, field: 'total', correction: CORRECTION });
  expect(countsIn(world)).toEqual([1, 3]);

  world.agent({ retention: { max_bytes: 1 } });
  await world.send(['Hello.']);
  await world.mur(['agent', 'restart', 'eye']);
  expect(countsIn(world)).toEqual([0, 0]);
});

test('after kill -9, the rows that were waiting still have their files', async ({ world }) => {
  world.agent();
  const { create, post, idle, csv } = await clientOf(world);
  const gate = world.server.gate();
  await create('killed', [await picture(1), await picture(2)]);
  await gate.reached;
  const stored = () => readdirSync(world.murPath('agents/eye/pictures')).filter((name) => !name.includes('.'));
  await eventually(stored).toHaveLength(2);
  process.kill(Number(readFileSync(world.murPath('agents/eye/agent.pid'))), 'SIGKILL');
  await eventually(() => csv('killed')).toEqual([1, 2].map((n) => `${n}.png,,The agent ended during this turn.,`));

  await post('ask-rows', { table: 'killed', rows: ['1.png', '2.png'] });
  await idle('killed');
  expect(await csv('killed')).toEqual(['1.png,1,,not checked', '2.png,1,,not checked']);
  expect(world.server.last.pictures).toEqual([await numbered(2)]);
});

test('a removed row takes its file with it, and the last one the conversation', async ({ world }) => {
  world.agent();
  const { create, post, thread } = await clientOf(world);
  const gate = world.server.gate();
  await create('two', [await picture(1), await picture(2)]);
  await gate.reached;
  const stored = () => readdirSync(world.murPath('agents/eye/pictures'));
  await post('remove-row', { table: 'two', row: '2.png' });
  expect(stored()).toHaveLength(1);
  await post('remove-row', { table: 'two', row: '1.png' });
  expect([stored(), (await thread('two')).turns, countsIn(world)]).toEqual([[], [], [0, 0]]);
});
