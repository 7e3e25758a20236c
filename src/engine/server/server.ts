// Serves the engine as a Chat Completions server, one request after another. Pages to read have a queue of their own.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { READ_PATH } from '../ocr/protocol.ts';
import { serveReading } from '../ocr/serve.ts';
import type { Engine } from './engine.ts';
import { ReplyStream } from './reply.ts';
import { BadRequest, parseRequest } from './request.ts';

export interface Idleness {
  afterMs: number;
  onIdle: () => void;
}

export function createEngineServer(engine: Pick<Engine, 'answer'>, { afterMs, onIdle }: Idleness): Server {
  const [chats, readings] = [pLimit(1), pLimit(1)];
  const isIdle = (): boolean => [chats, readings].every((queue) => queue.activeCount + queue.pendingCount === 0);
  const idleTimer = setTimeout(() => isIdle() && onIdle(), afterMs).unref();

  async function serve(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const reply = new ReplyStream(response);
    try {
      signal.throwIfAborted();
      // The body is read only now, so that a long queue of pictures takes no memory here.
      const chat = parseRequest(await readBody(request));
      reply.finish(await engine.answer(chat, (text) => reply.text(text), signal));
    } catch (error) {
      if (!signal.aborted) reply.fail(error);
    }
  }

  // No limit on the time to receive a request, since one may wait long for its turn.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    // A kept connection could time out while the model blocks the event loop, with a request already on it.
    response.setHeader('connection', 'close');
    const [queue, handler] = request.url?.startsWith(READ_PATH) ? [readings, serveReading] : [chats, serve];
    void queue(handler, request, response, hangUp.signal).then(() => idleTimer.refresh());
  });
  // A caller that has just found the engine running is about to use it.
  return server.on('connection', () => idleTimer.refresh());
}

async function readBody(request: IncomingMessage): Promise<unknown> {
  if (request.method !== 'POST' || request.url !== '/v1/chat/completions') {
    throw new BadRequest('The engine serves only POST /v1/chat/completions.');
  }
  return json(request).catch(() => {
    throw new BadRequest('The body is not JSON.');
  });
}
