// The queue and the idle timer, in front of an engine that answers when the test lets it.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Server } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { smolVlm } from '../../src/engine/models/smolvlm/engine.ts';
import { createEngineServer } from '../../src/engine/server.ts';
import { complete, post } from './client.ts';

const IDLE_MS = 50;
const onIdle = vi.fn();
let socket: string;
let server: Server;
let started: { model: string; signal: AbortSignal; finish: () => void }[];

const chatModel: typeof smolVlm = (model) => ({
  id: model,
  residentBytes: 1,
  load: async () => ({
    release: async () => {},
    run: (_chat, signal) =>
      new Promise((resolve) => {
        const finish = (): void => resolve({ text: '', finishReason: 'stop', promptTokens: 1, answerTokens: 0 });
        started.push({ model, signal, finish });
      }),
  }),
});
const chat = (model: string): object => ({ model, messages: [{ role: 'user', content: 'Hello' }] });
const until = (condition: () => unknown): Promise<unknown> => vi.waitUntil(condition, 60_000);

beforeEach(async () => {
  started = [];
  socket = join(mkdtempSync(join(tmpdir(), 'mur-')), 's');
  server = createEngineServer(chatModel, { afterMs: IDLE_MS, onIdle });
  await once(server.listen(socket), 'listening');
});

afterEach(() => {
  server.close();
  rmSync(join(socket, '..'), { recursive: true });
});

test('requests run in order, and one whose caller has left never starts', async () => {
  const first = complete(socket, chat('first'));
  await once(server, 'request');
  const leave = new AbortController();
  post(socket, chat('abandoned'), leave.signal).catch(() => {});
  const [, abandoned] = await once(server, 'request');
  const last = complete(socket, chat('last'));
  await once(server, 'request');
  leave.abort();
  await once(abandoned, 'close');

  await until(() => started[0]);
  expect(started).toHaveLength(1);
  started[0]?.finish();
  await until(() => started[1]);
  started[1]?.finish();
  await Promise.all([first, last]);
  expect(started.map(({ model }) => model)).toEqual(['first', 'last']);
});

test('hanging up stops the work in hand', async () => {
  const leave = new AbortController();
  post(socket, chat('slow'), leave.signal).catch(() => {});
  await until(() => started[0]);
  expect(started[0]?.signal.aborted).toBe(false);
  leave.abort();
  await until(() => started[0]?.signal.aborted);
  started[0]?.finish();
});

test('it is idle only when nothing is being answered', async () => {
  const reply = complete(socket, chat('slow'));
  await until(() => started[0]);
  onIdle.mockClear();
  // Node fires timers of one length in the order of their start, so the idle timer fires before this one.
  await new Promise((resolve) => setTimeout(resolve, IDLE_MS));
  expect(onIdle).not.toHaveBeenCalled();
  started[0]?.finish();
  await reply;
  await until(() => onIdle.mock.calls.length);
});

test('a malformed request is refused with the place of the fault', async () => {
  const { status, body } = await complete(socket, { model: 'm', messages: [{ role: 'tool', content: '' }] });
  expect(status).toBe(400);
  expect(JSON.parse(body).error).toEqual({
    type: 'invalid_request_error',
    message: expect.stringContaining('messages[0].role'),
  });
});
