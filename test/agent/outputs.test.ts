// `show_image`, and the ways by which its pictures come back.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { coloursAt, png, YELLOW } from '../support/draw.ts';
import { LOCKED, PASSWORD } from '../support/locked.ts';
import { typedPdf } from '../support/pdf.ts';
import { sha256 } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

const show = (args) => ['show_image', args];
const CORNER = { x: 120, y: 70, width: 60, height: 40 };
const MARKS = [{ box: CORNER, label: 'Fuse', text: null }];
const toolsOf = ({ body }) => (body.tools ?? []).map((tool) => tool.function.name);

async function withPicture(world) {
  world.model();
  world.agent();
  return world.file('a.png', await png());
}

test('send lists and writes what the model got, replaces no file, and forget deletes it', async ({ world }) => {
  const path = await withPicture(world);
  const send = () => {
    world.server.steps.push({ calls: [show({ path, marks: MARKS }), show({ path, marks: MARKS })] });
    return world.send(['Where?', '--context', 'c', '--outputs', 'out']);
  };
  const { outputs, stderr } = await send();
  const sent = world.server.last.pictures[0];
  expect(outputs).toMatchObject([
    { name: 'a-marked.png', sha256: sha256(sent), marks: [{ number: 1, label: 'Fuse', boxes: [CORNER] }] },
  ]);
  expect(readFileSync(outputs[0].path)).toEqual(sent);
  expect(stderr).toContain(`${outputs[0].path}\n  1. Fuse`);

  writeFileSync(outputs[0].path, 'Edited.');
  expect(readFileSync((await send()).outputs[0].path)).toEqual(sent);
  expect(readFileSync(outputs[0].path, 'utf8')).toBe('Edited.');

  await world.mur(['agent', 'forget', 'eye', 'c']);
  expect(readdirSync(world.murPath('agents/eye/pictures'))).toEqual([]);
});

test('words are framed wherever they are printed; a wrong mark or file shows nothing', async ({ world }) => {
  await withPicture(world);
  const path = world.file(
    'b.pdf',
    typedPdf(['Cover', 'Total 1,250.00\nTax 12.50\nTotal due\nAnn Lee\nann.lee@example.com']),
  );
  const marking = (mark) => show({ path, page: 2, marks: [mark] });
  const turn = await world.use(
    marking({ text: 'total' }),
    marking({ text: 'Ann Lee' }),
    ...[{ text: '250' }, { text: '1250' }, { text: 'Tax 12.05' }, { box: { ...CORNER, x: 900 } }, {}].map(marking),
    show({ path, page: 3 }),
    show({ path: world.file('../secret.png', await png()) }),
  );
  expect(turn.outputs.map(({ name, marks }) => [name, marks[0].boxes.length])).toEqual([
    ['b-page-2-marked.png', 2],
    ['b-page-2-marked.png', 1],
    ['b-page-2-marked.png', 1],
  ]);
  // 1250 is on the first line, and is not the 12.50 of the second.
  expect(turn.outputs[2].marks[0].boxes[0].y).toBeCloseTo(turn.outputs[0].marks[0].boxes[0].y, -1);
  expect(fates(turn)).toEqual(['delivered', 'delivered', 'delivered', 'not-permitted']);
  for (const words of ['"250" are not printed', '"Tax 12.05" are not', 'lies outside', 'either a box', 'no page 3']) {
    expect(world.server.last.text).toContain(words);
  }
});

test('A2A gives file parts, also in a stream, until their file is denied', async ({ world }) => {
  const path = await withPicture(world);
  await world.mur(['agent', 'start', 'eye']);
  const message = { messageId: 'm', role: 'user', contextId: 'c', parts: [{ kind: 'text', text: 'Show it.' }] };
  world.server.steps.push({ calls: [show({ path, region: CORNER })] });
  const events = (await world.rpc('message/stream', { message })).map(({ result }) => result);
  const [shown] = world.server.last.pictures;
  const file = { name: 'a-shown.png', mimeType: 'image/png', bytes: shown.toString('base64') };
  expect(events.at(-2).artifact.parts).toMatchObject([{ kind: 'file', file }]);
  const partsOf = async () => (await world.rpc('tasks/get', { id: events[0].id })).result.artifacts[1].parts;
  expect(await partsOf()).toMatchObject([{ file }]);

  // Pictures that are made from an output are of its file too.
  const [{ id }] = events.at(-1).metadata.outputs;
  world.server.steps.push({ calls: [show({ id, marks: MARKS }), ['view_image', { id, region: CORNER }]] });
  await world.send(['Again.', '--context', 'c']);
  expect(world.server.last.pictures).toHaveLength(3);

  await world.mur(['agent', 'perm', 'deny-path', 'eye', path]);
  await world.mur(['agent', 'restart', 'eye']);
  expect(await partsOf()).toMatchObject([{ text: expect.stringContaining('denied') }]);
  world.server.steps.push({ calls: [show({ id })] });
  expect((await world.send(['Once more.', '--context', 'c'])).outputs).toBeUndefined();
  expect(world.server.last.pictures).toEqual([]);
});

test('ask_agent hands an output to the asking model, which may pass it on', async ({ world }) => {
  const path = await withPicture(world);
  await world.mur(['agent', 'create', 'expert']);
  await world.mur(['agent', 'perm', 'allow-send', 'eye', 'expert']);
  const showLast =
    (more) =>
    ({ text }) => ({ calls: [show({ id: text.match(/img_\w+/g).at(-1), ...more })] });
  world.server.steps.push(
    { calls: [['ask_agent', { agent: 'expert', text: 'Where?', images: [path] }]] },
    showLast({ region: CORNER }),
    { text: 'There.' },
    showLast(),
  );
  const turn = await world.send(['Go.', '--outputs', 'out']);
  expect(turn.images.map(({ source }) => source)).toEqual(['ask_agent', 'show_image']);
  expect(await coloursAt(readFileSync(turn.outputs[0].path), [[0.1, 0.1]])).toEqual([YELLOW]);
});

test('look offers the tool where its picture can go somewhere, and the file is given whole', async ({ world }) => {
  const path = await withPicture(world);
  const offered = async (...flags) => {
    await world.mur(['look', 'Where?', path, ...flags]);
    return toolsOf(world.server.last);
  };
  expect(await offered()).toEqual([]);
  expect(await offered('--each', '--json')).toEqual([]);
  expect(await offered('--outputs', 'out', '--region', '0,0,50,50')).toEqual([]);
  expect(await offered('--json')).toEqual(['show_image']);

  world.server.steps.push({ status: 400, message: 'Unknown field: tools' });
  expect(await offered('--json')).toEqual([]);

  // A name means the whole file, whatever was shown of it last.
  world.server.steps.push({ calls: [show({ path, region: CORNER })] }, { calls: [show({ path: 'a.png' })] });
  const { outputs } = JSON.parse((await world.mur(['look', 'Where?', path, '--json', '--outputs', 'out'])).stdout);
  expect(outputs.map(({ width, path }) => [width, existsSync(path)])).toEqual([
    [480, true],
    [200, true],
  ]);
});

test('a page of a locked PDF is shown, and never stored', async ({ world }) => {
  await withPicture(world);
  world.env.PDF_PASSWORD = PASSWORD;
  world.server.steps.push({ calls: [show({ path: world.file('l.pdf', LOCKED), marks: MARKS })] }, ({ text }) => ({
    calls: [['view_image', { id: /img_\w+/.exec(text)[0], region: CORNER }]],
  }));
  const turn = await world.send(['Go.', '--context', 'c', '--password', 'env:PDF_PASSWORD', '--outputs', 'out']);
  expect(fates(turn)).toEqual(['delivered', 'delivered']);
  expect(sha256(readFileSync(turn.outputs[0].path))).toBe(turn.outputs[0].sha256);
  expect(readdirSync(world.murPath('agents/eye/pictures')).filter((name) => name !== sha256(LOCKED))).toEqual([]);
  await world.mur(['agent', 'history', 'eye', 'c', '--save', 'kept']);
});
