// A drawing that was made without masking may show a secret without its label, so no masking model gets it.

import { expect, vi } from 'vitest';
import { noFiles } from '../../src/access/files.ts';
import { parseRecord, serializeRecord } from '../../src/agent/store/record-format.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { Source } from '../../src/media/source.ts';
import { fitLimitsOf } from '../../src/models/capabilities/providers.ts';
import { imageRefsIn } from '../../src/models/conversation.ts';
import { toolsFor } from '../../src/tools/table.ts';
import { numbered, png } from '../support/draw.ts';
import { test } from '../support/world.ts';
import { calls, ScriptedModel, Talk } from '../turn/script.ts';

// What matters here is which pictures go, so no OCR is run.
vi.mock('../../src/mask/masker.ts', async (real) => ({
  masker: { ...(await real()).masker, page: async (page) => page },
}));

const REGION = { x: 0, y: 0, width: 60, height: 40 };
const WITHHELD = /\[image not shown.*drawn without masking/;

const masking = (entry = {}) => new ScriptedModel({ vision: { redact: true }, ...entry });
const talkWith = (model = new ScriptedModel()) => new Talk(model, { tools: () => toolsFor('agent') });

/** A turn with one call. Gives the id of the first picture that the call gave. */
async function use(talk, name, args, pictures = {}) {
  talk.model.steps.push(calls(name, args));
  const { messages } = await talk.ask('Go.', pictures);
  return imageRefsIn(messages.filter(({ role }) => role === 'tool'))[0]?.id;
}

/** Three turns: an output, a zoom into it, and a zoom into the attachment that it was drawn from. */
async function drawnAndZoomed(talk = talkWith()) {
  const drawing = await use(talk, 'show_image', { path: 'a.png', region: REGION }, { 'a.png': await png() });
  const zoom = await use(talk, 'view_image', { id: drawing, region: REGION });
  const original = await use(talk, 'view_image', { id: talk.history[0].images[0].id, region: REGION });
  return { talk, zoom, original };
}

test('a zoom into a drawing from before the loaded history is withheld, and one into an original is not', async () => {
  const { talk, original } = await drawnAndZoomed();
  talk.history.shift();
  talk.model = masking();
  const { notices } = await talk.ask('And now?');
  expect(talk.model.last.images).toHaveLength(1);
  expect(talk.model.last.text).toMatch(WITHHELD);
  expect(talk.model.last.text).toContain(original);
  expect(notices).toContainEqual(expect.objectContaining({ kind: 'earlier-not-shown', name: 'a-shown.png' }));
});

test('a drawing that was saved and opened again by its path is withheld', async () => {
  const talk = talkWith();
  await use(talk, 'show_image', { path: 'a.png', region: REGION }, { 'a.png': await png() });
  const saved = await talk.store.get(imageRefsIn(talk.history[0].messages).at(-1).sha256);
  talk.setting.files = {
    denies: () => false,
    locate: async (path) => ({ path, real: path }),
    open: async () => saved,
    read: async () => saved,
  };
  expect(await use(talk, 'view_image', { path: '/outputs/a-shown.png' })).toBeDefined();
  talk.model = masking();
  await talk.ask('And now?');
  expect(talk.model.last.images).toHaveLength(1);
});

test('so is one that a turn of another conversation drew, saved and opened', async () => {
  const talk = talkWith();
  await use(talk, 'show_image', { path: 'a.png', region: REGION }, { 'a.png': await png() });
  const [record] = talk.history.splice(0);
  const drawing = imageRefsIn(record.messages).at(-1);
  const reopened = {
    ...drawing,
    id: 'img_0badf11e',
    source: 'view_image',
    name: '/a-shown.png',
    provenance: 'original',
  };
  record.messages[0].parts.push({ type: 'picture', picture: reopened });
  talk.setting.older = { count: 0, withPicture: () => record };
  talk.model = masking();
  await use(talk, 'view_image', { id: reopened.id });
  expect(talk.model.last.images).toEqual([]);
  expect(talk.model.last.text).toContain('drawn without masking');
});

test.for([
  ['view_image', (id) => ({ id })],
  ['show_image', (id) => ({ id })],
  ['read_text', (id) => ({ id })],
  ['compare_images', (id) => ({ a: id, b: id })],
])("%s does not open another conversation's zoom into a drawing", async ([name, argsFor]) => {
  const { talk, zoom } = await drawnAndZoomed();
  const [, record] = talk.history.splice(0);
  talk.setting.older = { count: 0, withPicture: () => record };
  talk.model = masking();
  await use(talk, name, argsFor(zoom));
  expect(talk.model.last.images).toEqual([]);
  expect(talk.model.last.text).toContain('drawn without masking');
});

test('a model without tools does not get a drawing by its name', async () => {
  const { talk } = await drawnAndZoomed();
  talk.history = [talk.history[1]];
  talk.setting.files = noFiles();
  talk.model = masking({ capabilities: ['vision'] });
  const { images } = await talk.ask('What is in a-shown.png?');
  expect(talk.model.last.images).toEqual([]);
  expect(images).toMatchObject([{ name: 'a-shown.png', status: 'withheld', reason: 'unsupported' }]);
});

test("a zoom into a comparison's marked picture is withheld", async () => {
  const talk = talkWith();
  const pictures = { 'a.png': await numbered(0), 'b.png': await numbered(255) };
  const { images } = await talk.ask('Look.', pictures);
  const marked = await use(talk, 'compare_images', { a: images[0].id, b: images[1].id });
  await use(talk, 'view_image', { id: marked, region: REGION });
  talk.history = talk.history.slice(-1);
  talk.model = masking();
  await talk.ask('And now?');
  expect(talk.model.last.images).toEqual([]);
  expect(talk.model.last.text).toMatch(WITHHELD);
});

test('a masking describer gets no drawing of a model that does not mask', async () => {
  const describer = masking();
  const talk = talkWith(new ScriptedModel({ capabilities: ['tools'] }, describer));
  await use(talk, 'show_image', { path: 'a.png', region: REGION }, { 'a.png': await png() });
  expect(describer.prompts.flatMap(({ images }) => images)).toMatchObject([{ width: 200, height: 120 }]);
  expect(talk.model.last.text).toMatch(WITHHELD);
});

test('a large drawing, which is read again from the store while it waits, stays a drawing', async () => {
  const [loader, bytes] = [ImageLoader.inMemory(), Buffer.concat([await png(), Buffer.alloc(9 * 2 ** 20)])];
  loader.spool(bytes);
  const limits = fitLimitsOf(masking().capabilities.traits);
  const { provenance } = await loader.admit(new Source(bytes), { source: 'show_image', name: 'a.png' }, limits);
  expect(provenance).toBe('unmasked-drawing');
});

test('what was drawn with masking goes on being shown, and so does a zoom into it', async () => {
  const { talk } = await drawnAndZoomed(talkWith(masking()));
  expect(talk.model.last.images).toHaveLength(4);
});

test('of a record without provenance, only what is known to be an original is shown', async () => {
  const { talk } = await drawnAndZoomed();
  const withoutProvenance = (key, value) => (key === 'provenance' ? undefined : key === 'version' ? 3 : value);
  const stored = talk.history.map((record) => JSON.stringify(JSON.parse(serializeRecord(record)), withoutProvenance));
  const opened = stored[2].replaceAll('"a.png"', '"/pics/a.png"');
  talk.history = [...stored, opened].map(parseRecord);
  talk.model = masking();
  await talk.ask('And now?');
  // The attachment, and the file that was opened by its path.
  expect(talk.model.last.images).toHaveLength(2);
  expect(talk.model.last.text.match(/drawn without masking/g)).toHaveLength(3);
});

test('a masking agent gets no drawing from one that does not mask, nor on a retry', async ({ world }) => {
  world.model('chat', {}, { hosted: { ...world.entry('chat'), vision: { redact: true } } });
  world.agent();
  await world.mur(['agent', 'create', 'expert', '--model', 'hosted']);
  await world.mur(['agent', 'perm', 'allow-send', 'eye', 'expert']);
  world.server.steps.push(
    { calls: [['show_image', { path: world.file('a.png', await png()), region: REGION }]] },
    ({ text }) => ({ calls: [['ask_agent', { agent: 'expert', text: 'What?', images: text.match(/img_\w+/) }]] }),
  );
  await world.send('Go.');
  expect(world.server.last.text).toMatch(/expert did not get it. It was drawn without masking/);

  const [{ contextId }] = JSON.parse((await world.mur(['agent', 'history', 'expert', '--json'])).stdout);
  const { stdout } = await world.mur(['agent', 'send', 'expert', '--context', contextId, '--retry']);
  expect(JSON.parse(stdout).images).toMatchObject([{ detail: expect.stringContaining('drawn without masking') }]);
  expect(world.server.last.pictures).toEqual([]);
});
