// One request to a model's server, tried again when the fault is a passing one.
import type { IncomingMessage } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { type Endpoint, eventsOf, isEventStream, linesOf, redirectOf, requestJson } from '../base/http.ts';
import { requestedWait } from '../base/retry-after.ts';
import { parseJson } from '../base/text.ts';
import { type Adapter, Refusal, type Reply } from './adapter.ts';
import { isOverflow, mayBeSharedOverflow, traitsFromError } from './capabilities/from-errors.ts';
import { refusalOf } from './refusal.ts';

const MAX_RETRIES = 3;
const FIRST_WAIT_MS = 500;
/** A server that asks for a longer wait is better reported than waited for. */
const MAX_WAIT_MS = 60_000;
/** Other network faults, such as a refused connection, do not pass by themselves. */
const PASSING = ['ECONNRESET', 'EPIPE', 'EAI_AGAIN', 'ETIMEDOUT'];

export interface Listener {
  signal?: AbortSignal;
  /** The server has taken the request, and begun to answer. */
  onStart?(): void;
  onText?(text: string): void;
  /** The text so far is void, and the answer starts again. */
  onRetry?(): void;
}

/** The server could not be reached, or stopped in the middle of its answer. */
export class NoAnswer extends Error {
  readonly dropped: boolean;

  constructor(cause: string, dropped: boolean) {
    super(cause);
    this.dropped = dropped;
  }
}

/** Throws `Refusal` or `NoAnswer`. `locate` runs before each try, since the built-in engine may need starting. */
export async function exchange(
  adapter: Adapter,
  locate: () => Promise<Endpoint>,
  body: unknown,
  listener: Listener,
): Promise<Reply> {
  const { signal } = listener;
  for (let retries = 0; ; retries++) {
    try {
      return await attempt(adapter, await locate(), body, listener);
    } catch (error) {
      signal?.throwIfAborted();
      const backoff = FIRST_WAIT_MS * 2 ** retries * (1 - Math.random() / 4);
      const waitMs = (error instanceof Refusal ? error.waitMs : undefined) ?? backoff;
      if (retries === MAX_RETRIES || !isPassing(error, retries) || waitMs > MAX_WAIT_MS) throw error;
      listener.onRetry?.();
      await sleep(waitMs, undefined, { signal });
    }
  }
}

async function attempt(
  adapter: Adapter,
  endpoint: Endpoint,
  body: unknown,
  { signal, onStart, onText }: Listener,
): Promise<Reply> {
  try {
    const response = await requestJson(endpoint, body, signal);
    const inLines = adapter.framing === 'lines';
    const isStream = inLines ? response.headers['content-type']?.includes('json') : isEventStream(response);
    if (response.statusCode !== 200 || !isStream) throw await refusalIn(response, endpoint.url, adapter);
    const events = withFirst(inLines ? linesOf(response) : eventsOf(response), onStart);
    const reply = await adapter.read(events, (text) => onText?.(text));
    if (!reply) throw new NoAnswer('its answer broke off', true);
    return reply;
  } catch (error) {
    const code = systemCode(error);
    if (!code || error instanceof MurError) throw error;
    const isProxys = error instanceof Error && error.name === 'ProxyError';
    throw new NoAnswer((!isProxys && NETWORK_FAULTS[code]) || messageOf(error) || code, PASSING.includes(code));
  }
}

/** Calls `onFirst` once the adapter has read the first event and found no error in it. */
async function* withFirst(events: AsyncIterable<string>, onFirst?: () => void): AsyncGenerator<string> {
  let notify = onFirst;
  for await (const event of events) {
    yield event;
    notify?.();
    notify = undefined;
  }
}

const NETWORK_FAULTS: Record<string, string> = {
  ECONNRESET: 'the connection broke',
  EPIPE: 'the connection broke',
  EAI_AGAIN: 'its host name could not be looked up',
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'its host name is not known',
  ENETUNREACH: 'there is no network',
  ETIMEDOUT: 'the connection timed out',
  EPROTO: 'it does not speak https',
};

function isPassing(error: unknown, retries: number): boolean {
  if (error instanceof NoAnswer) return error.dropped;
  if (error instanceof Refusal && mayBeSharedOverflow(error)) return retries === 0;
  // "I cannot see" comes as a 500 from some servers.
  if (!(error instanceof Refusal) || traitsFromError(error) || isOverflow(error)) return false;
  return error.retry ?? ([408, 409, 429].includes(error.status) || error.status >= 500);
}

const Words = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
/** OpenRouter's own words are only that its provider failed. */
const Relayed = z.object({ metadata: z.object({ raw: z.string() }) }).transform(({ metadata }) => metadata.raw);
const ErrorBody = z.union([z.object({ error: Relayed.or(Words) }).transform(({ error }) => error), Words]);

async function refusalIn(response: IncomingMessage, url: URL, adapter: Adapter): Promise<Refusal> {
  const { statusCode: status = 0, statusMessage = '', headers } = response;
  const body = await readText(response);
  // Not followed, since pictures and the key would go to an address that the user never gave.
  const target = redirectOf(response, url);
  if (target)
    return new Refusal(status, `It redirects to ${target.origin}${target.pathname}, which mur does not follow.`);
  // Gemini puts the error of a stream in a list.
  const [json] = [parseJson(body)].flat();
  const plain = status === 200 ? 'The answer is not a stream.' : /^\s*(<|$)/.test(body) ? statusMessage : body;
  const advice = adapter.advice?.(json);
  const retry = headers['x-should-retry'];
  return refusalOf(status, ErrorBody.safeParse(json).data ?? plain, json, {
    status: advice?.status,
    waitMs: requestedWait(headers),
    retry: retry === undefined ? undefined : retry === 'true',
  });
}
