// The loop itself, with a scripted stream.
import fc from 'fast-check';
import sharp from 'sharp';
import { afterEach, expect, test, vi } from 'vitest';
import { AnswerFormat } from '../../src/turn/answer/answer-format.ts';
import { stepsOf } from '../../src/turn/report/record-steps.ts';
import { numbered } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { fates } from '../support/world.ts';
import { breaksOff, calls, refuses, ScriptedModel, says, Talk } from './script.ts';

const [a, b] = [await numbered(1), await numbered(2)];
const hashes = ({ images }) => images.map((image) => image.sha256);
const kinds = ({ notices }) => notices.map(({ kind }) => kind);

afterEach(() => vi.useRealTimers());

test.each(['dropped', 'stopped'])('an answer that is %s keeps its text, and its picture is delivered', async (how) => {
  const talk = new Talk();
  const stop = new AbortController();
  talk.model.steps.push(breaksOff('A lighthouse', () => how === 'stopped' && stop.abort()));
  const record = await talk.ask('What is it?', { 'a.png': a }, { signal: stop.signal });
  expect(record).toMatchObject({ text: '', partialText: 'A lighthouse' });
  expect([record.error.code, fates(record)]).toEqual([
    how === 'stopped' ? 'canceled' : 'model-unreachable',
    ['delivered'],
  ]);
  expect(stepsOf(record).map(({ type }) => type)).toEqual(['receipt', 'text', 'failure']);

  await talk.ask('Go on.');
  expect(talk.model.last.text).toMatch(/What is it\?[\s\S]*A lighthouse[\s\S]*Go on\./);
  expect(hashes(talk.model.last)).toEqual([sha256(a)]);
});

test('after an outage, "try again" holds the question, and the picture gets its receipt then', async () => {
  const talk = new Talk();
  talk.model.steps.push(refuses(500, 'Down.'));
  expect(fates(await talk.ask('What is it?', { 'a.png': a }))).toEqual(['turn-failed']);
  const again = await talk.ask('try again');
  expect(talk.model.last.text).toContain('What is it?');
  expect(again.images).toMatchObject([{ name: 'a.png', status: 'delivered' }]);
});

test('the last picture is that of a turn that was stopped before any answer', async () => {
  const talk = new Talk();
  await talk.ask('This?', { 'a.png': a });
  await talk.ask('And this?', { 'b.png': b }, { signal: AbortSignal.abort() });
  await talk.ask('What was that last picture?');
  expect(hashes(talk.model.last)).toEqual([sha256(a), sha256(b)]);
});

test('a retry takes the place of the turn that it repeats', async () => {
  const talk = new Talk();
  talk.model.steps.push(breaksOff('Half'));
  await talk.ask('What is it?', { 'a.png': a });
  await talk.ask('What is it?', { 'a.png': a }, { isRetry: true });
  await talk.ask('Thanks.');
  expect(talk.model.last.text.match(/What is it\?|Half/g)).toEqual(['What is it?']);
});

test('a turn that the provider refuses is left out of later prompts, and the user is told', async () => {
  const talk = new Talk();
  talk.model.steps.push(refuses(400, 'Flagged.'));
  expect(await talk.ask('Gunpowder?')).toMatchObject({ excluded: true });
  expect(kinds(await talk.ask('Hello.'))).toEqual(['earlier-excluded']);
  expect(talk.model.last.text).not.toContain('Gunpowder');
});

test('a turn that failed for another cause, and is then refused in a later prompt, is left out from then on', async () => {
  const talk = new Talk();
  talk.model.steps.push(refuses(500, 'Down.'));
  talk.model.otherwise = (listener, { text }) =>
    (text.includes('Gunpowder') ? refuses(400, 'No.') : says('Hi.'))(listener);
  await talk.ask('Gunpowder?');
  expect(await talk.ask('Hello.')).toMatchObject({ text: 'Hi.', notices: [{ kind: 'earlier-excluded' }] });
  const before = talk.model.prompts.length;
  await talk.ask('And?');
  expect(talk.model.prompts).toHaveLength(before + 1);
});

test('the call in a reply that the provider stopped is not run, and the turn is not replayed', async () => {
  const run = vi.fn();
  const talk = new Talk(undefined, { tools: async () => [{ name: 'act', description: '', parameters: {}, run }] });
  talk.model.steps.push(calls('act', {}, 'refusal'));
  expect((await talk.ask('Gunpowder?')).error.message).toContain('content policy');
  await talk.ask('Hello.');
  expect([run.mock.calls, talk.model.last.text.includes('Gunpowder')]).toEqual([[], false]);
});

test("a describer's answer that is cut off is named to both, and its tokens count", async () => {
  const describer = new ScriptedModel();
  describer.steps.push(says('A sign that', 'length'));
  const talk = new Talk(new ScriptedModel({ capabilities: ['chat'] }, describer));
  const record = await talk.ask('What does it say?', { 'a.png': a });
  expect([fates(record), kinds(record)]).toEqual([['described'], ['description-stopped']]);
  expect(talk.model.last.text).toMatch(/A sign that\n\[The description breaks off/);
  expect(record.usage).toEqual({ input_tokens: 20, output_tokens: 10 });
});

test('a path that a question only mentions fails nothing, and both are told', async () => {
  const talk = new Talk();
  const record = await talk.ask('Why does assets/logo.png give a 404?', { 'shot.png': a }, { requireImages: true });
  expect([record.text, fates(record), kinds(record)]).toEqual(['An answer.', ['delivered'], ['only-named']]);
  expect(talk.model.last.text).toContain('assets/logo.png is only named here');
});

test('a refused schema counts against that schema alone', async () => {
  const talk = new Talk();
  const [hard, easy] = await Promise.all(['object', ['object']].map((type) => AnswerFormat.compile({ type })));
  talk.model.otherwise = says('{}');
  talk.model.steps.push(refuses(400, 'Invalid schema.'));
  for (const format of [hard, easy, hard]) expect((await talk.ask('?', {}, { format })).data).toEqual({});
  expect(talk.model.prompts.map(({ schema }) => schema)).toEqual([hard.schema, undefined, easy.schema, undefined]);
});

test('two passing 400s lower no limit', async () => {
  const talk = new Talk();
  talk.model.steps.push(refuses(400, 'Hm.'), refuses(400, 'Hm.'));
  expect(fates(await talk.ask('?', { 'a.png': a, 'b.png': b }))).toEqual(['delivered', 'delivered']);
  expect(talk.model.capabilities.traits.maxImages).toBe(20);
});

test('a limit that is only inferred is tried without after ten minutes', async () => {
  const talk = new Talk();
  talk.model.otherwise = (listener, { images }) => (images.length > 1 ? refuses(400, 'Hm.') : says('One.'))(listener);
  expect(fates(await talk.ask('?', { 'a.png': a, 'b.png': b }))).toEqual(['delivered', 'over-budget']);
  expect(talk.model.capabilities.traits.maxImages).toBe(1);
  vi.setSystemTime(Date.now() + 601_000);
  expect(talk.model.capabilities.traits.maxImages).toBe(20);
});

test('a 413 shrinks a picture before it is blamed', async () => {
  const noise = { width: 600, height: 600, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 40 } };
  const photo = await sharp({ create: noise }).png().toBuffer();
  const talk = new Talk();
  talk.model.otherwise = (listener, { images }) =>
    (images[0].bytes > 300_000 ? refuses(413, '') : says('Grain.'))(listener);
  const record = await talk.ask('?', { 'photo.png': photo });
  expect([record.text, fates(record), record.refusedImages]).toEqual(['Grain.', ['delivered'], []]);
});

test('however turns end, each later prompt has every call answered and holds the questions that were not refused', async () => {
  const endings = {
    answered: () => [says('Yes.')],
    outage: () => [refuses(503, 'Down.')],
    refused: () => [refuses(400, 'No.'), refuses(400, 'No.')],
    dropped: () => [breaksOff('Half')],
    stoppedInCall: () => [calls('stop', {})],
    droppedAfterCall: () => [calls('wait', {}), breaksOff('Half')],
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...Object.keys(endings)), { maxLength: 6 }), async (names) => {
      let stop = new AbortController();
      const tool = (name, act) => ({ name, run: async () => act() ?? { parts: [], isError: false } });
      const talk = new Talk(undefined, {
        tools: async () => [tool('stop', () => stop.abort()), tool('wait', () => {})],
      });
      for (const [i, name] of names.entries()) {
        stop = new AbortController();
        talk.model.steps = endings[name]();
        await talk.ask(`Question ${i}.`, {}, { signal: stop.signal });
      }
      talk.model.steps = [];
      await talk.ask('Last.');
      const { text, messages } = talk.model.last;
      expect(names.map((_, i) => text.includes(`Question ${i}.`))).toEqual(names.map((name) => name !== 'refused'));
      const called = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool-call'));
      expect(messages.filter(({ role }) => role === 'tool')).toHaveLength(called.length);
    }),
    { seed: 12, numRuns: 150 },
  );
});
