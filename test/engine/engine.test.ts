// The real model behind the real engine. The first run downloads both into the cache.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { drawReceipt } from '../../bench/receipts.mjs';
import { BUILTIN_MODEL, engineSocket, pull, unload } from '../../src/engine/index.ts';
import { type Completion, complete, post } from './client.ts';

const PULL_TIMEOUT_MS = 30 * 60_000;
const home = mkdtempSync(join(tmpdir(), 'mur-'));

beforeAll(async () => {
  vi.stubEnv('MUR_HOME', home);
  await pull(BUILTIN_MODEL, { onProgress: () => {} });
}, PULL_TIMEOUT_MS);

afterAll(async () => {
  await unload();
  rmSync(home, { recursive: true });
});

function user(...parts: (string | Buffer)[]): object {
  const picture = (png: Buffer): object => ({ url: `data:image/png;base64,${png.toString('base64')}` });
  const content = parts.map((part) =>
    typeof part === 'string' ? { type: 'text', text: part } : { type: 'image_url', image_url: picture(part) },
  );
  return { role: 'user', content };
}

async function ask(messages: object[], fields: object = {}): Promise<Completion> {
  return complete(await engineSocket(), { model: BUILTIN_MODEL, messages, ...fields });
}

function fitting(schema: object): object {
  return { response_format: { type: 'json_schema', json_schema: { schema } } };
}

function drawCode(code: string): Promise<Buffer> {
  const svg = `<svg width="512" height="256"><rect width="512" height="256" fill="#fff"/>
    <text x="256" y="175" font-size="140" font-family="sans-serif" text-anchor="middle">${code}</text></svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}

test('it reads a picture, and ends the stream with the reason, the usage and [DONE]', async () => {
  const { content, chunks, body } = await ask([user(await drawCode('4821'), 'What number is in the picture?')]);
  expect(content).toContain('4821');
  expect(chunks.slice(-2)).toMatchObject([
    { choices: [{ finish_reason: 'stop' }] },
    { choices: [], usage: { prompt_tokens: expect.any(Number), completion_tokens: expect.any(Number) } },
  ]);
  expect(body).toMatch(/data: \[DONE]\n\n$/);
});

test('a follow-up gets the same answer from a warm engine as from a new one', async () => {
  const opening = user(await drawCode('7305'), 'Is there a cat in this picture?');
  const { content } = await ask([opening]);
  const chat = [opening, { role: 'assistant', content }, user('Which number does it show, and in what colours?')];
  const warm = await ask(chat, { max_tokens: 40 });
  expect(warm.content).toContain('7305');

  expect([await unload(), await unload()]).toEqual([true, false]);
  expect((await ask(chat, { max_tokens: 40 })).content).toBe(warm.content);
});

test('an engine that another version started is replaced, and one of this version is kept', async () => {
  const pid = async (): Promise<string> => engineSocket().then(() => readFileSync(join(home, 'engine.pid'), 'utf8'));
  const first = await pid();
  expect(await pid()).toBe(first);
  rmSync(join(home, 'engine.version'));
  expect(await pid()).not.toBe(first);
});

test('text that spells a special token stays text', async () => {
  const promptTokens = async (text: string): Promise<number> =>
    (await ask([user(`Say${text}`)], { max_tokens: 1 })).chunks.at(-1)?.usage?.prompt_tokens ?? 0;
  const plain = await promptTokens('');
  for (const special of ['<image>', '<end_of_utterance>', '<|im_start|>']) {
    expect(await promptTokens(special)).toBeGreaterThan(plain + 1);
  }
});

test('it stops at the token limit, and when it repeats itself', async () => {
  expect(await ask([user('Write a long story.')], { max_tokens: 5 })).toMatchObject({ finishReason: 'length' });
  expect(await ask([user(`Continue: ${'one two three '.repeat(30)}`)])).toMatchObject({ finishReason: 'repetition' });
});

test('a prompt past the context is refused with both sizes', async () => {
  const { status, body } = await ask([user('word '.repeat(9000))]);
  const { error } = JSON.parse(body);
  expect(status).toBe(400);
  expect(error).toMatchObject({ type: 'exceed_context_size_error', n_ctx: 8192 });
  expect(error.n_prompt_tokens).toBeGreaterThan(9000);
});

test('a broken picture or a caller who hangs up costs only that request', async () => {
  expect(await ask([user(Buffer.from('no picture'), 'What is this?')])).toMatchObject({ status: 400 });
  const story = await post(await engineSocket(), { model: BUILTIN_MODEL, messages: [user('Write a long story.')] });
  story.destroy();
  expect((await ask([user('What is the capital of France?')], { max_tokens: 12 })).content).toContain('Paris');
});

test('it reads fields, with null for one that is not there', async () => {
  const { png, truth } = await drawReceipt(22);
  const text = { type: ['string', 'null'] };
  const properties = { vendor: text, total: { type: ['number', 'null'] }, phone_number: text };
  const schema = { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
  const { content } = await ask([user(png, 'vendor and total')], fitting(schema));
  expect(JSON.parse(content)).toEqual({ vendor: truth.vendor, total: truth.total, phone_number: null });
});

test('its JSON fits a nested schema, also when it has to be wound up early', async () => {
  const word = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
  const properties = {
    shows: { enum: ['1357', '4821', '9060'], description: 'What number does the picture show?' },
    ink: { type: 'object', properties: { colour: { type: 'string', maxLength: 10 } }, required: ['colour'] },
    digits: { type: 'integer', minimum: 0 },
    colours: { type: 'array', items: { type: 'string' }, maxItems: 2 },
    words: { type: 'array', items: { $ref: '#/$defs/word' }, minItems: 2 },
  };
  const schema = { type: 'object', properties, required: Object.keys(properties), $defs: { word } };
  const { status, body, content, finishReason } = await ask([user(await drawCode('4821'))], {
    ...fitting(schema),
    max_tokens: 8,
  });
  expect(status, body).toBe(200);
  const answer: unknown = JSON.parse(content);
  expect(new Ajv().validate(schema, answer), content).toBe(true);
  expect(answer).toMatchObject({ shows: '4821' });
  expect(finishReason).toBe('length');
});
