// node:http and not fetch, which gives up on a slow local model after 300 s and knows no Unix sockets.
import { type IncomingMessage, request } from 'node:http';
import { createParser } from 'eventsource-parser';

export interface Endpoint {
  url: URL;
  /** Connects here in place of the URL's host. */
  socketPath?: string;
  headers?: Record<string, string>;
}

/** JSON that is written out already: bytes, and strings of ASCII. */
export class JsonPieces {
  readonly pieces: (Buffer | string)[];

  constructor(pieces: (Buffer | string)[]) {
    this.pieces = pieces;
  }
}

/** A POST, or without `json` a GET. Resolves when the response's headers are in. */
export async function requestJson(
  { url, socketPath, headers }: Endpoint,
  json: unknown,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const send = url.protocol === 'https:' ? (await import('node:https')).request : request;
  const body = json instanceof JsonPieces ? json.pieces : json === undefined ? [] : [Buffer.from(JSON.stringify(json))];
  const length = body.reduce((sum, piece) => sum + piece.length, 0);
  const options = {
    method: length ? 'POST' : 'GET',
    socketPath,
    signal,
    // Node would work out a name for TLS even so, which takes it milliseconds the first time.
    ...(url.protocol === 'http:' && { servername: '' }),
    // A daemon may have been restarted since the last request, and a new local connection costs nothing.
    ...(socketPath && { agent: false }),
    headers: { ...(length && { 'content-type': 'application/json', 'content-length': length }), ...headers },
  };
  return new Promise((resolve, reject) => {
    const sending = send(url, options, resolve).on('error', reject);
    for (const piece of body) sending.write(piece, 'latin1');
    sending.end();
  });
}

export function isEventStream(response: IncomingMessage): boolean {
  return Boolean(response.headers['content-type']?.includes('text/event-stream'));
}

/** The data of each server-sent event. */
export async function* eventsOf(response: IncomingMessage): AsyncGenerator<string> {
  const ready: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => ready.push(data),
    // Older builds of llama.cpp send a failure in a field of their own.
    onError: ({ field, value }) => field === 'error' && ready.push(`{"error":${value}}`),
  });
  for await (const chunk of response.setEncoding('utf8')) {
    parser.feed(chunk);
    yield* ready.splice(0);
  }
}

/** Each whole line that is not blank. readline would wait for ever on a connection that breaks. */
export async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim());
  }
}
