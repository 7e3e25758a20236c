// Every way in takes all of a question's options, and all of a selection.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { cachePath } from '../../src/base/home.ts';
import { Selection } from '../../src/media/selection.ts';
import { QuestionOptions } from '../../src/turn/question.ts';
import { stepOfCall } from '../../src/turn/report/record-steps.ts';
import { png } from '../support/draw.ts';
import { film } from '../support/film.ts';
import { typedPdf } from '../support/pdf.ts';
import { ROOT, test } from '../support/world.ts';
import { serve } from '../web/harness.ts';

const schema = { type: 'object', properties: { total: { type: 'number' } } };
const OPTIONS = { schema, evidence: true, dateOrder: 'mdy' };
const region = { x: 0, y: 20, width: 300, height: 60 };
const PDF = typedPdf(['First', `Total 12.00${'\n'.repeat(20)}Footer`, 'Third']);
/** For each file, a selection as it is sent and as people write it. */
const SELECTIONS = {
  'a.pdf': { view: { pages: [[2, 2]], region }, written: { pages: '2', region: '0,20,300,60' } },
  'a.mp4': { view: { at: [1.5, 1.5] }, written: { at: '0:01.5' } },
};

async function prepare(world) {
  world.model();
  world.agent();
  world.file('a.pdf', PDF);
  world.file('schema.json', JSON.stringify(schema));
  await film(world, 'a.mp4', [[await png(), 2]]);
  world.server.otherwise = () => ({ text: '{"total":12}' });
}

const flags = (written, evidence) => [
  ...['--schema=schema.json', '--date-order=mdy', ...(evidence ? ['--evidence'] : [])],
  ...Object.entries(written).map(([name, value]) => `--${name}=${value}`),
];

/** Each gives a result with `evidence`. */
const WAYS = {
  look: async (world, { name, written, evidence }) =>
    JSON.parse((await world.mur(['look', 'Total?', name, '--json', ...flags(written, evidence)])).stdout),
  send: (world, { name, written, evidence }) => world.send(['Total?', '--image', name, ...flags(written, evidence)]),
  async a2a(world, { name, bytes, view, evidence }) {
    await world.mur(['agent', 'restart', 'eye']);
    const parts = [{ text: 'Total?' }, { filename: name, raw: bytes.toString('base64'), metadata: { view } }];
    const { result } = await world.rpc('message/send', {
      message: { messageId: name, parts, metadata: { ...OPTIONS, evidence } },
    });
    return result.metadata;
  },
  async webhook(world, { bytes, written, evidence }) {
    const query = new URLSearchParams({
      schema: JSON.stringify(schema),
      evidence,
      date_order: 'mdy',
      ...written,
    });
    return (await (await world.expose()).fetch(`/webhook?text=Total&${query}`, { method: 'POST', body: bytes })).json();
  },
  async library(world, { name, view, written, evidence }) {
    const options = JSON.stringify({ ...OPTIONS, evidence, ...written, region: view.region });
    const code = `import { look } from '${ROOT}/dist/index.js';
      console.log(JSON.stringify(await look('Total?', '${name}', ${options})));`;
    return JSON.parse((await world.mur([], { script: world.file('main.mjs', code) })).stdout);
  },
  async page(world, { name, bytes, view, evidence }) {
    const { server, url } = await serve(world);
    onTestFinished(() => void server.kill());
    const at = (path) => url.replace('/?', `/api/agents/eye/turns${path}?`);
    const body = new FormData();
    body.set('context', name);
    body.set('text', 'Total?');
    body.set('file', new File([bytes], name));
    body.set('options', JSON.stringify({ ...OPTIONS, evidence, attachments: [{ name, view }] }));
    const { id } = await (await fetch(at(''), { method: 'POST', body })).json();
    await (await fetch(at(`/${id}/events`))).text();
    return (await (await fetch(`${at('')}&context=${name}`)).json())[0];
  },
  async retry(world, { name, written, evidence }) {
    await world.send(['Total?', '--context', name, '--image', name, ...flags(written, evidence)]);
    return world.send(['--context', name, '--retry']);
  },
};

test('the cases here name every option', () => {
  expect(Object.keys(OPTIONS)).toEqual(Object.keys(QuestionOptions.shape));
  // `page` is a short form of `pages`.
  const named = Object.values(SELECTIONS).flatMap(({ view }) => Object.keys(view));
  expect(['page', ...named]).toEqual(Object.keys(Selection.shape));
});

test.for(Object.keys(WAYS))('%s takes every option and every selection', async (way, { world }) => {
  await prepare(world);
  const shown = { 'a.pdf': /x 0, y 20, width 300, height 60.*page 2 of 3/s, 'a.mp4': /0:01\.5/ };
  for (const [name, selection] of Object.entries(SELECTIONS)) {
    const bytes = readFileSync(join(world.pics, name));
    // Evidence in a video would need OCR.
    const evidence = name === 'a.pdf';
    const result = await WAYS[way](world, { name, bytes, evidence, ...selection });
    expect(Boolean(result.evidence?.['/total'])).toBe(evidence);
    expect(world.server.last.pictures).toHaveLength(1);
    expect(world.server.last.text).toMatch(shown[name]);
    expect(JSON.stringify(world.server.last.body)).toMatch(/month first/i);
  }
});

test('read_text takes every selection', async ({ world }) => {
  await prepare(world);
  world.env.MUR_CACHE = cachePath();
  await world.use(['read_text', { path: 'a.pdf', pages: 2, region }], ['read_text', { path: 'a.mp4', at: 1.5 }]);
  await world.mur(['model', 'unload']);
  expect(world.server.last.text).toMatch(/\[page 2\]\nTotal 12\.00\n.*\[at 0:01\.5\]/s);
  expect(world.server.last.text).not.toContain('Footer');
});

test('find_text searches only its selection, and leaves the index whole', async ({ world }) => {
  await prepare(world);
  const find = async (args) => {
    await world.use(['find_text', { path: 'a.pdf', ...args }]);
    return world.server.last.text;
  };
  expect(await find({ query: 'Footer', pages: 2, region })).toContain('No line of that part of');
  expect(await find({ query: 'Third', pages: '1-2' })).toContain('No line of that part of');
  expect(await find({ query: 'Total', pages: 2, region })).toMatch(/page 2 .*: Total 12\.00/);
  expect(await find({ query: 'Footer' })).toMatch(/page 2 .*: Footer/);
  expect(await find({ query: 'Total', at: 5 })).toContain('It is no video');
});

test('a call shows only the arguments that its tool names', () => {
  const args = { path: 'a.pdf', agent: 'door', page: 2, password: 'secret' };
  const shown = (name) => stepOfCall({ id: '1', name, args });
  expect(shown('view_image')).toMatchObject({ subject: 'a.pdf', view: { page: 2 } });
  expect(shown('ask_agent')).toMatchObject({ subject: 'door', view: undefined });
  expect(shown('mcp__shop__list')).toMatchObject({ subject: 'a.pdf', view: undefined });
});
