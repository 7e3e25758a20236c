// The HTTP client. Not fetch or undici, whose start takes longer than all the rest of `send`.
import { type IncomingMessage, request as plainRequest, type RequestOptions } from 'node:http';
import { createParser } from 'eventsource-parser';
import { messageOf, systemCode } from './errors.ts';
import { isLoopback } from './loopback.ts';

/** How long each of a host's addresses gets before the next is tried. Node's 250 ms is too short for a far server. */
const ADDRESS_PATIENCE_MS = 2500;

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

export interface Sending {
  method?: string;
  /** Bytes, and strings of ASCII. */
  body?: (Buffer | string)[];
  signal?: AbortSignal;
}

/** Resolves when the response's headers are in. It follows no redirect, and waits as long as `signal` lets it. */
export async function request(
  { url, socketPath, headers }: Endpoint,
  { method = 'GET', body = [], signal }: Sending = {},
): Promise<IncomingMessage> {
  const length = body.reduce((sum, piece) => sum + piece.length, 0);
  const direct = {
    method,
    socketPath,
    signal,
    autoSelectFamilyAttemptTimeout: ADDRESS_PATIENCE_MS,
    // Node would work out a name for TLS even so, which takes it milliseconds the first time.
    ...(url.protocol === 'http:' && { servername: '' }),
    // A daemon may have been restarted since the last request, and a new local connection costs nothing.
    ...(socketPath && { agent: false }),
    headers: { 'user-agent': 'mur', ...(length && { 'content-length': length }), ...headers },
  };
  if (socketPath || isLoopback(url.hostname)) return send(url, direct, body);
  const { ProxyError, proxyFor, throughProxy } = await import('./proxy.ts');
  const proxy = proxyFor(url);
  if (!proxy) return send(url, direct, body);
  if (url.protocol === 'https:') {
    return send(url, { ...direct, agent: (await import('./tunnel.ts')).tunnelAgent(proxy) }, body);
  }
  return send(url, throughProxy(proxy, url, direct), body).catch((error: unknown) => {
    // Without a tunnel, the only connection is that to the proxy.
    throw signal?.aborted ? error : new ProxyError(proxy, error);
  });
}

async function send(url: URL, options: RequestOptions, body: (Buffer | string)[]): Promise<IncomingMessage> {
  const open = (options.protocol ?? url.protocol) === 'https:' ? (await import('node:https')).request : plainRequest;
  return new Promise((resolve, reject) => {
    const sending = open(url, options, resolve).on('error', (error) => reject(mostInformative(error)));
    for (const piece of body) sending.write(piece, 'latin1');
    sending.end();
  });
}

/** When all of a host's addresses fail, one that timed out says more than one that has no route. */
function mostInformative(error: Error): Error {
  return (error instanceof AggregateError && error.errors.find((one) => systemCode(one) === 'ETIMEDOUT')) || error;
}

/** A POST, or without `json` a GET. */
export function requestJson(endpoint: Endpoint, json: unknown, signal?: AbortSignal): Promise<IncomingMessage> {
  if (json === undefined) return request(endpoint, { signal });
  const body = json instanceof JsonPieces ? json.pieces : [Buffer.from(JSON.stringify(json))];
  const headers = { 'content-type': 'application/json', ...endpoint.headers };
  return request({ ...endpoint, headers }, { method: 'POST', body, signal });
}

/** Where a response to a request for `url` redirects to, if it does. */
export function redirectOf({ statusCode = 0, headers }: IncomingMessage, url: URL): URL | undefined {
  const location = statusCode >= 300 && statusCode < 400 && headers.location;
  return location && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
}

/** Why a request failed, in a few words that hold no part of its URL. */
export function networkCause(error: unknown): string {
  const code = systemCode(error);
  return !code || (error as Error).name === 'ProxyError' ? messageOf(error) : code;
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
