// Replays what llama.cpp b9222 and Ollama 0.24 really answered. ../fixtures/recorded/record.mjs has the requests.
import { expect } from 'vitest';
import { isOverflow, refusesThinking, traitsFromError } from '../../src/models/capabilities/from-errors.ts';
import { textOf } from '../../src/models/conversation.ts';
import llamaCpp from '../fixtures/recorded/llama.cpp.json';
import ollama from '../fixtures/recorded/ollama.json';
import { ask, modelOf } from '../support/ask.ts';
import { serving, test } from '../support/world.ts';

const RECORDED = { 'llama.cpp': llamaCpp, ollama };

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
