// Requests to the page's own server.
import { signal } from '@preact/signals';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { MurError, messageOf } from '../../../base/errors.ts';

type Query = Record<string, string | number | undefined>;

const token = new URLSearchParams(location.search).get('token') ?? '';
export const UNREACHABLE =
  'The page cannot reach its server. If `mur web` has ended, run it again and open its new URL.';
const REPLACED = '`mur web` has been started again. Open the URL that it printed.';

/** Whether the last request got any answer. */
export const isReachable = signal(true);

export function urlOf(path: string, query: Query = {}): string {
  const given = Object.entries({ ...query, token }).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, `${value}`]],
  );
  return `/api${path}?${new URLSearchParams(given)}`;
}

/** Rejects with words for the user. */
export async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => undefined);
  // What the user has canceled says nothing of the server.
  if (init?.signal?.reason?.name !== 'AbortError') isReachable.value = Boolean(response);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => undefined);
  if (answer?.error) throw new MurError(answer.error.code, answer.error.message);
  throw new Error(response?.status === 401 ? REPLACED : UNREACHABLE);
}

export async function get<Result>(url: string, until?: AbortSignal): Promise<Result> {
  return (await request(url, { signal: until })).json();
}

export async function post<Result>(url: string, body?: BodyInit): Promise<Result> {
  return (await request(url, { method: 'POST', body })).json();
}

/** The events of the stream that answers a POST. They end early if the connection breaks. */
export async function* postForEvents<Event>(url: string, body: string, signal: AbortSignal): AsyncGenerator<Event> {
  const response = await request(url, { method: 'POST', body, signal });
  const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  const reader = events?.getReader();
  while (true) {
    const next = await reader?.read().catch(() => undefined);
    if (!next?.value) return;
    yield JSON.parse(next.value.data);
  }
}

export function whyNotServed(pictureUrl: string): Promise<string> {
  return request(pictureUrl).then(() => 'It could not be loaded. Reload the page.', messageOf);
}
