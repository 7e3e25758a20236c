// What a request carries for each API, and what its server's odd answers mean.
import { expect, vi } from 'vitest';
import { Refusal } from '../../src/models/adapter.ts';
import { refusesSchema } from '../../src/models/capabilities/from-errors.ts';
import { Entry } from '../../src/models/config/entry.ts';
import { callsOf, textOf, textPart } from '../../src/models/conversation.ts';
import { inlinedSchema } from '../../src/models/inline-schema.ts';
import { refusalOf } from '../../src/models/refusal.ts';
import { ask, modelOf } from '../support/ask.ts';
import { test } from '../support/world.ts';

const chunk = (delta, finish_reason?) => ({ choices: [{ delta, finish_reason }] });
const lines = (...all) => ({ raw: all.map((line) => `${JSON.stringify(line)}\n`) });
const COMPLETED = { type: 'response.completed', response: {} };
const failed = (error) => ({ events: [{ type: 'response.failed', response: { error } }] });

test.for([
  ['responses', { status: 429, more: { code: 'credit_balance_exhausted' } }],
  ['chat', { status: 429, more: { code: 'project_spend_limit_exceeded' }, headers: { 'x-should-retry': 'true' } }],
  ['responses', failed({ code: 'credit_balance_exhausted', message: 'No.' })],
  ['anthropic', { status: 400, message: 'Your credit balance is too low to access the Anthropic API.' }],
  ['anthropic', { status: 429, more: { details: { error_code: 'enforced_spend_limit_reached' } } }],
  ['anthropic', { events: [{ type: 'error', error: { type: 'billing_error', message: 'No.' } }] }],
  ['gemini', { status: 429, message: 'Your prepayment credits are depleted.' }],
  ['chat', { status: 401, message: 'Insufficient balance.' }],
  ['chat', { events: [{ error: { type: 'insufficient_quota', message: 'No.' } }] }],
])('%s: %j is an empty account, and costs one request', async ([api, step], { world }) => {
  world.server.otherwise = () => ({ message: 'No.', ...step });
  const model = await modelOf(world, api);
  expect(model.explain(await ask(model).catch((refusal) => refusal)).message).toContain('has no credit left');
  expect(world.server.requests).toHaveLength(1);
});

test.for([
  ['Rate limit reached. Please try again in 3s.', 3000],
  ['Please try again in 250ms. Visit…', 250],
  ['Please try again in 1m30.5s.', 90_500],
  ['Please retry after 20 seconds.', 20_000],
  ['You exceeded your current quota, please check your plan and billing details. Please retry in 7.5s.', 7500],
  ['Try again in a while.', undefined],
])('"%s" is a rate limit, and a wait of %s ms', ([words, waitMs]) => {
  expect(refusalOf(429, words)).toMatchObject({ status: 429, waitMs, retry: undefined });
});

const LONG_WAIT = 'Please try again in 2h.';
test.for([
  ['responses', failed({ code: 'rate_limit_exceeded', message: LONG_WAIT })],
  ['chat', { events: [{ error: { code: 429, message: LONG_WAIT } }] }],
  ['anthropic', { events: [{ type: 'error', error: { type: 'rate_limit_error', message: LONG_WAIT } }] }],
  ['gemini', { events: [{ error: { code: 429, message: 'No.', details: [{ retryDelay: '7200s' }] } }] }],
  ['ollama', lines({ error: LONG_WAIT })],
])("%s: a wait inside a stream's error is heard", async ([api, step], { world }) => {
  world.server.steps.push(step);
  await expect(ask(await modelOf(world, api))).rejects.toMatchObject({ waitMs: 7_200_000 });
});

const ARGS = { path: 'a' };
test.for([
  ['chat', { events: [chunk({ tool_calls: [{ function: { name: 'f', arguments: ARGS } }] }, 'tool_calls')] }],
  ['chat', { calls: [['f', JSON.stringify(ARGS)]] }],
  ['ollama', { calls: [['f', JSON.stringify(ARGS)]] }],
  [
    'responses',
    {
      events: [
        { type: 'response.output_item.done', item: { type: 'function_call', name: 'f', arguments: ARGS } },
        COMPLETED,
      ],
    },
  ],
])('%s: arguments in another form than the API says work', async ([api, step], { world }) => {
  world.server.steps.push(step);
  expect(callsOf(await ask(await modelOf(world, api)))).toMatchObject([{ name: 'f', args: ARGS }]);
});

test.for([
  ['anthropic', [{ type: 'message_delta', delta: { stop_reason: 'refusal' } }, { type: 'message_stop' }]],
  ['chat', [chunk({ refusal: 'No.' }), chunk({}, 'stop')]],
  ['chat', [chunk({}, 'content_filter')]],
  ['responses', [{ type: 'response.refusal.delta', delta: 'No.' }, COMPLETED]],
  ['responses', [{ type: 'response.incomplete', response: { incomplete_details: { reason: 'content_filter' } } }]],
  ['gemini', [{ candidates: [{ finishReason: 'SAFETY' }] }]],
])('%s: %j is a refusal', async ([api, events], { world }) => {
  world.server.steps.push({ events });
  expect((await ask(await modelOf(world, api))).stop).toBe('refusal');
});

test.for([
  ['ollama', lines({ message: { content: 'no' } }, { error: 'prediction aborted, token repeat limit reached' })],
  ['ollama', lines({ message: { content: `{${'\n'.repeat(31)}` } })],
  ['chat', { events: [chunk({ content: 'So: ha ha'.padEnd(120, ' ha') })] }],
])('%s: %j is repetition', async ([api, step], { world }) => {
  world.server.steps.push(step);
  expect((await ask(await modelOf(world, api))).stop).toBe('repetition');
});

test('commentary is neither shown nor the answer, and goes back with its phase', async ({ world }) => {
  const said = (text, phase, output_index) => {
    const item = { type: 'message', role: 'assistant', phase, content: [{ type: 'output_text', text }] };
    return [
      { type: 'response.output_item.added', item, output_index },
      { type: 'response.output_text.delta', delta: text, output_index },
      { type: 'response.output_item.done', item, output_index },
    ];
  };
  world.server.steps.push({
    events: [...said('I will look.', 'commentary', 0), ...said('Two.', 'final_answer', 1), COMPLETED],
  });
  const model = await modelOf(world, 'responses');
  const shown = [];
  const reply = await ask(model, {}, { onText: (text) => shown.push(text) });
  expect([shown.join(''), textOf(reply.parts)]).toEqual(['Two.', 'Two.']);
  await ask(model, { messages: [reply, { role: 'user', parts: [textPart('Thanks.')] }] });
  expect(world.server.last.body.input.map(({ phase }) => phase)).toEqual(['commentary', 'final_answer', undefined]);
});

test('Claude is not asked to enforce a schema past its limits', async ({ world }) => {
  const model = await modelOf(world, 'anthropic');
  for (const [count, type, isRequired] of [
    [16, ['string', 'null'], true],
    [17, ['string', 'null'], true],
    [25, 'string'],
  ]) {
    const properties = Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, { type }]));
    await ask(model, { schema: { type: 'object', properties, required: isRequired ? Object.keys(properties) : [] } });
  }
  expect(world.server.requests.map(({ body }) => Boolean(body.output_config))).toEqual([true, false, false]);
  expect(refusesSchema(new Refusal(400, 'Schemas contains too many parameters with union types'))).toBe(true);
});

test('a schema is put in the keywords that Ollama keeps', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/a~1b' }, kind: { const: 1 } } };
  const properties = {
    list: { type: 'array', items: { $ref: '#/$defs/a~1b', description: 'One.' } },
    either: { oneOf: [{ $ref: '#/$defs/word' }, true] },
    both: {
      allOf: [
        { properties: { a: true }, required: ['a'] },
        { properties: { b: { $ref: '#/gone' } }, required: ['b'] },
      ],
    },
    never: false,
  };
  expect(inlinedSchema({ type: 'object', $defs: { 'a/b': node, word: { type: 'string' } }, properties })).toEqual({
    type: 'object',
    properties: {
      list: {
        type: 'array',
        items: { type: 'object', description: 'One.', properties: { next: { type: 'object' }, kind: { enum: [1] } } },
      },
      either: { anyOf: [{ type: 'string' }, {}] },
      both: { properties: { a: {}, b: {} }, required: ['a', 'b'] },
    },
  });
});

test("Ollama gets such schemas behind another API too, and llama.cpp's template is believed", async ({ world }) => {
  world.server.facts['/api/show'] = { model_info: {} };
  world.server.facts['/props'] = {
    modalities: { vision: true },
    default_generation_settings: {},
    chat_template_caps: { supports_tools: false },
  };
  const model = await modelOf(world, 'chat');
  await model.probe();
  await ask(model, { tools: [{ name: 'f', description: '', parameters: { properties: { a: true } } }] });
  expect(world.server.last.body.tools[0].function.parameters).toEqual({ properties: { a: {} } });
  expect(model.capabilities.traits.callsTools).toBe(false);
});

const thinkingIn = ({ body }) =>
  [
    body.thinking?.type,
    body.output_config?.effort,
    body.reasoning?.effort,
    body.reasoning_effort,
    body.chat_template_kwargs?.enable_thinking,
    body.think,
    ...Object.values(body.generationConfig?.thinkingConfig ?? {}),
  ]
    .filter((value) => value !== undefined)
    .join(' ');

test.for([
  [
    'anthropic',
    { thinking: 'off' },
    '"thinking.type.disabled" is not supported for this model.',
    ['disabled', 'between_tools', 'adaptive low'],
  ],
  ['anthropic', { thinking: 'high' }, 'adaptive thinking is not supported on this model', ['adaptive high', 'enabled']],
  [
    'responses',
    { thinking: false },
    "Unsupported value: 'none' is not supported with this model.",
    ['none', 'minimal', 'low', ''],
  ],
  ['chat', { thinking: 'off' }, 'Unknown field chat_template_kwargs', ['none false', 'none']],
  ['chat', { thinking: 'low' }, "Unsupported parameter: 'reasoning_effort'", ['low true', 'low', '']],
  ['gemini', { thinking: 'off' }, 'Thinking level MINIMAL is not supported for this model.', ['MINIMAL', 'LOW']],
  ['gemini', { thinking: 'off', model: 'gemini-2.5-pro' }, 'This model only works in thinking mode.', ['0', '128']],
  ['ollama', { thinking: 'high' }, '"m" does not support thinking', ['high', 'true', '']],
  ['ollama', {}, '', ['false']],
  ['chat', {}, '', ['']],
])(
  '%s, %j: each form is tried in turn, and the one that works is kept',
  async ([api, entry, message, forms], { world }) => {
    world.server.steps.push(...forms.slice(1).map(() => ({ status: 400, message })));
    const model = await modelOf(world, api, entry);
    await ask(model);
    await ask(model);
    expect(world.server.requests.map(thinkingIn)).toEqual([...forms, forms.at(-1)]);
  },
);

test('Claude gets room for its thinking', async ({ world }) => {
  for (const entry of [{}, { thinking: 'off' }, { thinking: 'high', max_tokens: 500 }]) {
    await ask(await modelOf(world, 'anthropic', { model: 'claude-sonnet-5-6', ...entry }));
  }
  expect(world.server.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 8192, 500]);
});

test("an entry's headers are sent, and their secrets never shown", async ({ world }) => {
  vi.stubEnv('GATEWAY_KEY', 'gateway-0123');
  const model = await modelOf(world, 'anthropic', {
    headers: { 'Anthropic-Version': 2030, 'X-Pass': 'env:GATEWAY_KEY' },
  });
  vi.unstubAllEnvs();
  world.server.steps.push({ status: 403, message: 'Wrong pass gateway-0123.' });
  expect(model.explain(await ask(model).catch((refusal) => refusal)).message).toContain('Wrong pass [key].');
  expect(world.server.last.headers).toMatchObject({ 'anthropic-version': '2030', 'x-pass': 'gateway-0123' });
  for (const headers of [{ 'a b': 'c' }, { a: 'b\nc' }, { 'Content-Length': '1' }]) {
    expect(Entry.safeParse(world.entry('chat', { headers })).success).toBe(false);
  }
});
