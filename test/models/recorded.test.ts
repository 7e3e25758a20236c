// Replays what llama.cpp b9222 and Ollama 0.24 really answered.
// ../fixtures/recorded/record.mjs and record-tools.mjs have the requests.
import { expect } from 'vitest';
import { isOverflow, refusesThinking, traitsFromError } from '../../src/models/capabilities/from-errors.ts';
import { callsOf, textOf } from '../../src/models/conversation.ts';
import llamaCpp from '../fixtures/recorded/llama.cpp.json';
import llamaCppTools from '../fixtures/recorded/llama.cpp-tools.json';
import ollama from '../fixtures/recorded/ollama.json';
import { ask, modelOf } from '../support/ask.ts';
import { png } from '../support/draw.ts';
import { fates, serving, test } from '../support/world.ts';

const RECORDED = { 'llama.cpp': { ...llamaCpp, ...llamaCppTools }, ollama };

/** Gives the reply, or the refusal. */
async function replay(world, server, name, prompt?) {
  const { status, type, body } = RECORDED[server][name];
  world.server.origin = await serving((_, response) =>
    response.writeHead(status, { 'content-type': type, 'retry-after-ms': '1' }).end(body),
  );
  return ask(await modelOf(world, name.split(':')[0]), prompt).catch((refusal) => refusal);
}

const ROUTES = [
  ...['chat', 'responses', 'anthropic'].flatMap((api) => Object.keys(RECORDED).map((server) => [server, api])),
  ['ollama', 'ollama'],
];

test.for(ROUTES)('%s by %s: an answer, and one that was cut off', async ([server, api], { world }) => {
  expect(await replay(world, server, `${api}: answer`, { maxTokens: 50 })).toMatchObject({
    parts: [{ text: ' Paris' }],
    stop: 'end',
    usage: { input_tokens: 15, output_tokens: 2 },
  });
  expect(await replay(world, server, `${api}: length`, { maxTokens: 3 })).toMatchObject({
    parts: [{ text: expect.stringMatching(/^( \w+){3}$/) }],
    stop: 'length',
  });
});

const TOOL_APIS = ['chat', 'responses', 'anthropic'];
/** A step in which the stand-in sends a recorded stream. */
const recorded = (name) => ({ raw: [RECORDED['llama.cpp'][name].body] });

test.for(TOOL_APIS)('llama.cpp by %s: a tool call, and two', async (api, { world }) => {
  expect(await replay(world, 'llama.cpp', `${api}: call`)).toMatchObject({
    parts: [{ type: 'tool-call', name: 'view_image', args: { path: 'dog.png' } }],
    stop: 'end',
    usage: { input_tokens: 126, output_tokens: 34 },
  });
  const calls = callsOf(await replay(world, 'llama.cpp', `${api}: two calls`));
  expect(calls.map(({ args }) => args)).toEqual([{ path: 'dog.png' }, { path: 'cat.png' }]);
  expect(new Set(calls.map(({ id }) => id)).size).toBe(2);
});

test.for(TOOL_APIS)("llama.cpp by %s: an agent runs the server's calls", async (api, { world }) => {
  world.model(api);
  world.agent();
  for (const name of ['dog.png', 'cat.png']) world.file(name, await png());
  world.server.steps.push(recorded(`${api}: two calls`));
  expect(fates(await world.send('Go on.'))).toEqual(['delivered', 'delivered']);
  expect(world.server.last.pictures).toHaveLength(2);
});

// Through Responses, llama.cpp calls the broken call complete.
test.for(TOOL_APIS)('llama.cpp by %s: a call that was cut off names max_tokens at once', async (api, { world }) => {
  world.model(api, { max_tokens: 25 });
  world.agent();
  world.server.otherwise = () => recorded(`${api}: call cut off`);
  const { error } = await world.send('Go on.', { exit: 1 });
  expect(error).toEqual({ code: 'bad-answer', message: expect.stringMatching(/cut off.*\nRaise max_tokens/) });
  expect(world.server.requests).toHaveLength(1);
});

test("Ollama's end without `done` is repetition", async ({ world }) => {
  const { parts, stop } = await replay(world, 'ollama', 'ollama: repetition');
  expect([textOf(parts), stop]).toEqual([' no'.repeat(31), 'repetition']);
});

test.for([
  ['llama.cpp', 'chat: long prompt', { overflow: true, traits: { contextWindow: 2048 } }],
  ['llama.cpp', 'anthropic: long prompt', { overflow: true, traits: { contextWindow: 2048 } }],
  ['llama.cpp', 'chat: shared context', { status: 500, overflow: true }],
  ['llama.cpp', 'chat: bad picture', {}],
  ['ollama', 'ollama: long prompt', { overflow: true }],
  ['ollama', 'ollama: no tools', { traits: { callsTools: false } }],
  ['ollama', 'ollama: true as a schema', {}],
  ['ollama', 'ollama: no thinking', { thinking: true }],
  ['ollama', 'chat: no thinking', { thinking: true }],
  ['ollama', 'ollama: unknown model', { status: 404 }],
  ['ollama', 'ollama: bad picture', { status: 500 }],
  ['ollama', 'chat: bad picture', { status: 500 }],
])('%s, %s is understood', async ([server, name, expected], { world }) => {
  const refusal = await replay(world, server, name);
  expect({
    status: refusal.status,
    overflow: isOverflow(refusal),
    thinking: refusesThinking(refusal),
    traits: traitsFromError(refusal),
  }).toEqual({ status: 400, overflow: false, thinking: false, ...expected });
});
