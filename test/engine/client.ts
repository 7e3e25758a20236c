// A bare Chat Completions client for a Unix socket.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { ChatCompletionChunk } from 'openai/resources';

export interface Completion {
  status?: number;
  body: string;
  chunks: ChatCompletionChunk[];
  content: string;
  finishReason?: string | null;
}

export async function post(socketPath: string, body: object, signal?: AbortSignal): Promise<IncomingMessage> {
  const outgoing = request({ socketPath, method: 'POST', path: '/v1/chat/completions', signal });
  const [response] = await once(outgoing.end(JSON.stringify({ stream: true, ...body })), 'response');
  return response;
}

export async function complete(socketPath: string, fields: object): Promise<Completion> {
  const response = await post(socketPath, fields);
  const body = await text(response);
  const chunks = [...body.matchAll(/^data: (\{.*)$/gm)].map(([, data = '']): ChatCompletionChunk => JSON.parse(data));
  const choices = chunks.flatMap((chunk) => chunk.choices);
  const content = choices.map(({ delta }) => delta.content ?? '').join('');
  return { status: response.statusCode, body, chunks, content, finishReason: choices.at(-1)?.finish_reason };
}
