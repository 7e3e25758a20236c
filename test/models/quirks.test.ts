// What single servers do their own way.
import sharp from 'sharp';
import { expect } from 'vitest';
import { Refusal } from '../../src/models/adapter.ts';
import { outputFormatOf } from '../../src/models/apis/anthropic/schema.ts';
import { read as readResponses } from '../../src/models/apis/responses/stream.ts';
import { isOverflow, refusesSchema, traitsFromError } from '../../src/models/capabilities/from-errors.ts';
import { addressOf, pagesInContext, traitsOf } from '../../src/models/capabilities/providers.ts';
import { numbered, png } from '../support/draw.ts';
import { fates, serving, test } from '../support/world.ts';

const chunk = (delta, finish_reason?) => ({ choices: [{ delta, finish_reason }] });
const look = async (world, exit = 0) =>
  JSON.parse((await world.mur(['look', 'What?', world.file('a.png', await png()), '--json'], { exit })).stdout);

test.for([
  [{ provider: 'openai' }, 'responses', 'https://api.openai.com/v1', 4],
  [{ provider: 'openai', base_url: 'https://example.com/api/v1/' }, 'chat', 'https://example.com/api/v1', 2],
  [{ provider: 'anthropic', base_url: 'https://api.anthropic.com/v1' }, 'anthropic', 'https://api.anthropic.com', 4],
  [{ provider: 'gemini' }, 'gemini', 'https://generativelanguage.googleapis.com', 3],
  [{ provider: 'ollama', base_url: 'http://box:11434/v1' }, 'ollama', 'http://box:11434', 2],
])('%j has its API, its address and its types', ([entry, api, baseUrl, types]) => {
  expect(addressOf(entry)).toMatchObject({ api, baseUrl });
  expect(traitsOf(entry).types).toHaveLength(types);
});

test.for([
  ['anthropic', '/v1/models/m', { capabilities: { image_input: { supported: false } } }],
  ['ollama', '/api/show', { capabilities: ['completion'], model_info: {} }],
  ['chat', '/props', { modalities: { vision: false }, default_generation_settings: {} }],
  ['chat', '/api/v0/models/m', { type: 'llm' }],
  ['chat', '/v1/models', { data: [{ id: 'x' }, { id: 'm', architecture: { input_modalities: ['text'] } }] }],
  ['chat', '/v1/models', { data: [{ id: 'm', capabilities: { vision: false, function_calling: true } }] }],
])(
  '%s: a server that says at %s that it cannot see gets no picture, unless the entry knows better',
  async ([api, path, facts], { world }) => {
    world.server.facts[path] = facts;
    world.model(api);
    expect([fates(await look(world, 3)), world.server.requests]).toEqual([['model-cannot-see'], []]);
    world.model(api, { capabilities: ['chat', 'vision'] });
    expect(fates(await look(world))).toEqual(['delivered']);
  },
);

test("Ollama is asked for a context within the model's own, may trim nothing, and gets no slot from a text", async ({
  world,
}) => {
  world.server.facts['/api/show'] = { model_info: { 'general.architecture': 'x', 'x.context_length': 8192 } };
  world.model('ollama');
  await world.mur(['look', 'What is [img-3]?', world.file('a.png', await png())]);
  expect(world.server.last.body).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 8192 } });
  expect(world.server.last.text).toContain('What is [ img-3]?');
});

test('Anthropic is told where to cache: after the system prompt, the last request and this one', async ({ world }) => {
  world.model('anthropic');
  world.agent();
  world.server.steps.push({ calls: [['list_dir', { path: '.' }]] });
  await world.use(['list_dir', { path: '.' }]);
  const { system, messages } = world.server.last.body;
  const marked = [system, ...messages.map(({ content }) => content)].map((blocks) =>
    Boolean(blocks.at(-1).cache_control),
  );
  expect(marked).toEqual([true, false, false, true, false, true]);
  await look(world);
  expect(JSON.stringify(world.server.last.body)).not.toContain('cache_control');
});

test("Mistral gets a word between a tool's result and its picture, once it has asked for that", async ({ world }) => {
  world.model();
  world.agent();
  const roles = ({ body }) => body.messages.map(({ role }) => role).join(' ');
  world.server.otherwise = (request) =>
    roles(request).includes('tool user')
      ? { status: 400, message: "Unexpected role 'user' after role 'tool'" }
      : { text: 'Fine.' };
  expect(fates(await world.use(['read_file', { path: world.file('a.png', await png()) }]))).toEqual(['delivered']);
  expect(roles(world.server.last)).toBe('system user assistant tool assistant user');
});

test('a Gemini model that takes no picture in a response gets it after', async ({ world }) => {
  world.model('gemini');
  world.agent();
  world.server.otherwise = ({ body }) =>
    body.contents.some(({ parts }) => parts[0].functionResponse?.parts)
      ? { status: 400, message: 'Multimodal function responses are not supported for this model.' }
      : { text: 'Fine.' };
  expect(fates(await world.use(['read_file', { path: world.file('a.png', await png()) }]))).toEqual(['delivered']);
  expect(world.server.last.body.contents.at(-1).parts.at(-1)).toHaveProperty('inlineData');
});

test("a picture that Gemini's filter blocks costs only itself", async ({ world }) => {
  world.model('gemini');
  world.agent();
  const [good, bad] = await Promise.all([1, 2].map(numbered));
  const blocked = { events: [{ promptFeedback: { blockReason: 'IMAGE_SAFETY' } }] };
  world.server.otherwise = ({ pictures }) =>
    pictures.some((bytes) => bytes.equals(bad)) ? blocked : { text: 'Fine.' };
  const turn = await world.send(['Look.', '--image', world.file('a.png', good), '--image', world.file('b.png', bad)]);
  expect(fates(turn)).toEqual(['delivered', 'provider-refused']);
});

test.for([
  ['gemini', { status: 400, more: { details: [{ reason: 'API_KEY_INVALID' }] } }, 'its key'],
  ['gemini', { status: 429, headers: {}, more: { details: [{ retryDelay: '3600s' }] } }, '60 minutes'],
  ['responses', { status: 429, more: { code: 'insufficient_quota' } }, 'credit'],
  ['chat', { status: 403, more: { metadata: { raw: 'The true cause.' } } }, 'The true cause.'],
])('%s: %j is not tried again', async ([api, fault, words], { world }) => {
  world.model(api);
  world.server.otherwise = () => ({ message: 'No.', ...fault });
  expect((await look(world, 1)).error.message).toContain(words);
  expect(world.server.requests).toHaveLength(1);
});

test("calls that are numbered alike stay apart, and OpenRouter's and Gemini's signatures go back whole", async ({
  world,
}) => {
  world.model();
  world.agent();
  const call = (id, more) => ({ index: 0, id, function: { name: 'list_dir', arguments: '{"path":"."}' }, ...more });
  const thought = (more) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
  const deltas = [
    thought({ text: 'I ' }),
    thought({ text: 'think.' }),
    thought({ signature: 'S' }),
    { content: [{ type: 'thinking' }, { type: 'text', text: 'One moment.' }] },
    { tool_calls: [call('a', { extra_content: { google: 'G' } }), call('b')] },
  ];
  world.server.steps.push({ events: [...deltas.map((delta) => chunk(delta)), chunk({}, 'tool_calls')] });
  await world.send('Go.');
  expect(world.server.last.body.messages[2]).toMatchObject({
    content: 'One moment.',
    reasoning_details: [{ text: 'I think.', signature: 'S' }],
    tool_calls: [{ id: 'a', extra_content: { google: 'G' } }, { id: 'b' }],
  });
});

test("another model's calls get ids that any server takes, and are plain talk to one without tools", async ({
  world,
}) => {
  const others = { next: world.entry('anthropic'), plain: world.entry('chat', { capabilities: ['vision'] }) };
  world.model('chat', {}, others);
  world.agent();
  const read = { calls: [['read_file', { path: world.file('a.png', await png()) }]] };
  world.server.steps.push(read, read);
  await world.send(['Go.', '--context', 'talk']);
  const askOn = async (model_ref) => {
    world.agent({ model_ref });
    await world.mur(['agent', 'restart', 'eye']);
    await world.send(['Again.', '--context', 'talk']);
    expect(world.server.last.pictures).toHaveLength(2);
    return world.server.last.body.messages;
  };
  const ids = (await askOn('next')).flatMap(({ content }) =>
    content.flatMap((block) => block.id ?? block.tool_use_id ?? []),
  );
  expect(ids).toEqual(['call00001', 'call00001', 'call00002', 'call00002']);
  expect(JSON.stringify(await askOn('plain'))).not.toContain('tool_call');
});

test.for([
  ['the prompt is longer than the context length currently available to the model; shorten the prompt', undefined],
  ['The decoder prompt (length 5951) is longer than the maximum model length of 4096.', 4096],
  ['The encoder prompt (length 5951) is longer than the maximum model length of 2048.', undefined],
  ['The number of tokens to keep from the initial prompt is greater than the context length.', undefined],
  ['The number of tokens to keep is greater than the context length (n_keep: 13055>= n_ctx: 4096).', 4096],
  ['Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)', 7424],
  ['input length and `max_tokens` exceed context limit: 197000 + 8192 > 200000, decrease input length', 200_000],
])('"%s" is a full context', ([words, contextWindow]) => {
  const refusal = new Refusal(400, words);
  expect([isOverflow(refusal), traitsFromError(refusal)]).toEqual([true, contextWindow && { contextWindow }]);
});

test('Mistral gets no stream_options, once it has refused them', async ({ world }) => {
  world.model();
  const detail = [{ type: 'extra_forbidden', loc: ['body', 'stream_options', 'include_usage'] }];
  world.server.otherwise = ({ body }) =>
    body.stream_options ? { status: 422, message: { detail } } : { text: 'Fine.' };
  expect(fates(await look(world))).toEqual(['delivered']);
  expect(world.server.requests.map(({ body }) => body.stream_options)).toEqual([{ include_usage: true }, undefined]);
});

test("Gemma on Gemini's API gets the system prompt as the user's words, and no schema", async ({ world }) => {
  world.model('gemini');
  world.agent();
  const refusal = (what) => ({ status: 400, message: `${what} is not enabled for models/gemma-3-27b-it` });
  world.server.steps.push(refusal('Developer instruction'));
  await world.send('Go.');
  const [first, second] = world.server.requests.map(({ body }) => body);
  expect(second.systemInstruction).toBeUndefined();
  expect(second.contents[0].parts).toEqual([
    { text: `${first.systemInstruction.parts[0].text}\n\n` },
    ...first.contents[0].parts,
  ]);
  expect(refusesSchema(new Refusal(400, refusal('Json mode').message))).toBe(true);
});

test("OpenRouter's provider is heard in the middle of a stream too", async ({ world }) => {
  world.model();
  const error = { code: 400, message: 'Provider returned error', metadata: { raw: 'It does not support image input' } };
  world.server.steps.push({ events: [{ choices: [], error }] });
  expect(fates(await look(world, 3))).toEqual(['model-cannot-see']);
});

test('an answer that Anthropic says to discard is asked for again', async ({ world }) => {
  world.model('anthropic');
  const events = [
    { type: 'content_block_start', index: 0, content_block: { type: 'text' } },
    { type: 'content_block_delta', index: 0, delta: { text: 'Void.' } },
    { type: 'message_delta', delta: { stop_reason: 'schema_enforcement_failed' } },
    { type: 'message_stop' },
  ];
  world.server.steps.push({ events });
  expect((await look(world)).answer).toBe('An answer.');
});

test('an answer that Gemini could continue was cut off, not censored', async ({ world }) => {
  world.model('gemini');
  const candidates = [{ content: { parts: [{ text: 'Half' }] }, finishReason: 'CONTINUATION' }];
  world.server.steps.push({ events: [{ candidates }] });
  expect((await look(world)).notices).toEqual(['The answer was cut off at the limit on its length.']);
});

test("a failure in older llama.cpp's own field does not pass for the end of an answer", async ({ world }) => {
  world.model();
  const words = `data: ${JSON.stringify(chunk({ content: 'Half a' }))}\n\n`;
  world.server.steps.push({ raw: [words, 'error: {"code":500,"message":"It broke."}\n\n', 'data: [DONE]\n\n'] });
  expect((await look(world)).answer).toBe('An answer.');
});

test("behind Ollama's imitation of another API, old turns give way before it trims them unseen", async ({ world }) => {
  world.server.facts['/api/show'] = { model_info: {} };
  world.model('chat', { capabilities: ['chat', 'vision'] });
  world.agent();
  for (const _ of [1, 2, 3]) await world.send(['word '.repeat(1000), '--context', 'talk']);
  expect(world.server.last.text).toContain('Left out for room');
});

test('a limit on the number of tools is learnt, and the user told', async ({ world }) => {
  world.model();
  world.agent();
  world.server.steps.push({
    status: 400,
    message: "Invalid 'tools': array too long. Expected an array with maximum length 2",
  });
  expect((await world.send('Go.')).notices).toEqual([expect.stringContaining('first 2 of its 9 tools')]);
  expect(world.server.last.body.tools).toHaveLength(2);
});

test.for(['anthropic', 'responses', 'chat', 'gemini'])(
  '%s: an event that is not JSON is never passed over',
  async (api, { world }) => {
    world.model(api);
    world.server.steps.push({ events: ['{"delta":"a word'] });
    expect((await look(world, 1)).error.message).toContain('an event that is not of');
  },
);

test('Anthropic gets only the part of a schema that it takes, and none that it would have to close', () => {
  const properties = {
    format: { type: 'string', format: 'iri', pattern: '^a' },
    due: { oneOf: [{ type: 'string', format: 'date' }, { type: 'null' }] },
  };
  expect(outputFormatOf({ type: 'object', properties }).schema).toEqual({
    type: 'object',
    additionalProperties: false,
    properties: { format: { type: 'string' }, due: { anyOf: properties.due.oneOf } },
  });
  expect(outputFormatOf({ type: 'object', additionalProperties: { type: 'number' } })).toBeUndefined();
});

test('an answer that is incomplete for an unknown reason is not taken for whole', async () => {
  const events = [
    { type: 'response.output_text.delta', delta: 'The total is' },
    { type: 'response.incomplete', response: { incomplete_details: { reason: 'max_messages' } } },
  ];
  expect(
    (
      await readResponses(
        events.map((event) => JSON.stringify(event)),
        () => {},
      )
    ).stop,
  ).toBe('incomplete');
});

test.for([
  [307, { location: 'https://new.test/v1/chat?key=secret' }, /redirects to https:\/\/new\.test\/v1\/chat, which/],
  [429, { 'retry-after': '3600' }, /wait of 60 minutes: try again after \d{4}-\d\d-\d\d \d\d:\d\d/],
])('a %s names what the server asks for', async ([status, headers, message], { world }) => {
  const base_url = await serving((_, response) => response.writeHead(status, headers).end());
  world.model('chat', { base_url });
  expect((await look(world, 1)).error.message).toMatch(message);
});

test('pictures are planned at what their size costs', async ({ world }) => {
  expect(['anthropic', 'openai', 'ollama'].map((provider) => pagesInContext(traitsOf({ provider })))).toEqual([
    20, 20, 4,
  ]);
  // Room for 6,000 tokens of pictures: one of 3,969, or many of a few.
  world.model('chat', { context_window: 16_000 });
  world.agent();
  const sent = [];
  for (const [context, edge] of [
    ['large', 2000],
    ['small', 64],
  ]) {
    for (const red of [1, 2, 3]) {
      const picture = await sharp({
        create: { width: edge, height: edge, channels: 3, background: { r: red, g: 0, b: 0 } },
      })
        .png()
        .toBuffer();
      await world.send(['And?', '--context', context, '--image', world.file('a.png', picture)]);
    }
    sent.push(world.server.last.pictures.length);
  }
  expect(sent).toEqual([1, 3]);
});
