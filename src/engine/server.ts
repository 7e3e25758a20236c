// The engine's routes: Chat Completions, OCR and meaning. Each turns a request into a job for the host.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { Host, type Job } from './host/host.ts';
import { MEANING_PATH } from './models/meaning/protocol.ts';
import { serveMeaning } from './models/meaning/serve.ts';
import { OCR_PATH } from './models/ocr/protocol.ts';
import { serveOcr } from './models/ocr/serve.ts';
import type { Chat, smolVlm } from './models/smolvlm/engine.ts';
import type { Answer } from './models/smolvlm/generate.ts';
import { ReplyStream } from './models/smolvlm/reply.ts';
import { BadRequest, parseRequest } from './models/smolvlm/request.ts';

export interface Idleness {
  afterMs: number;
  onIdle: () => void;
}

export function createEngineServer(chatModel: typeof smolVlm, { afterMs, onIdle }: Idleness): Server {
  const host = new Host();
  const idleTimer = setTimeout(() => host.isIdle && onIdle(), afterMs).unref();

  async function serveChat(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const reply = new ReplyStream(response);
    const readJob = async (): Promise<Job<Chat, Answer>> => {
      const chat = parseRequest(await readBody(request));
      return { model: chatModel(chat.model), input: { request: chat, onText: (text) => reply.text(text) } };
    };
    try {
      reply.finish(await host.run('chat', readJob, signal));
    } catch (error) {
      if (!signal.aborted) reply.fail(error);
    }
  }

  function serve(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
    if (request.url?.startsWith(OCR_PATH)) return serveOcr(host, request, response, signal);
    if (request.url === MEANING_PATH) return serveMeaning(host, request, response, signal);
    return serveChat(request, response, signal);
  }

  // No limit on the time to receive a request, since one may wait long for its turn.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    // A kept connection could time out while the model blocks the event loop, with a request already on it.
    response.setHeader('connection', 'close');
    void serve(request, response, hangUp.signal).then(() => idleTimer.refresh());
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
