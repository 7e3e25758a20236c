// A camera's snapshot URL, fetched again and again.
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WatchEntry } from '../../agent/watch-entry.ts';
import { parseDuration, SECOND } from '../../base/duration.ts';
import { networkCause, redirectOf, request } from '../../base/http.ts';
import { readStream } from '../../media/read.ts';
import { cameraTrigger } from '../camera/camera.ts';
import { Pace, type Timing } from '../camera/pace.ts';
import { Login } from '../login.ts';
import { NoAnswer, type Trigger } from '../trigger.ts';

const USUAL_EVERY = '2s';
const TIMEOUT_SECONDS = 10;
/** A challenge for the login, and a few redirects. */
const MAX_REQUESTS = 5;

export function snapshotTrigger(url: URL, entry: WatchEntry): Trigger {
  const login = new Login(url);
  const everyMs = parseDuration(entry.every ?? USUAL_EVERY) ?? 0;
  return cameraTrigger(entry, async function* (signal) {
    const pace = new Pace(everyMs);
    // The pace goes by when each request can start, so an answer within `everyMs` is never late.
    const timingOfRequestAt = (ms: number): Timing => {
      pace.see(ms, ms);
      return pace.take(ms);
    };
    // The first answer counts too, or a slow camera would pass for mended after each failure.
    timingOfRequestAt(performance.now());
    for (;;) {
      const due = performance.now() + everyMs;
      const bytes = await fetchSnapshot(login, signal);
      yield { bytes, timing: timingOfRequestAt(Math.max(due, performance.now())) };
      await sleep(Math.max(0, due - performance.now()), undefined, { signal });
    }
  });
}

async function fetchSnapshot(login: Login, stopped: AbortSignal): Promise<Buffer> {
  // Not AbortSignal.any, which leaves something behind on a long-lived signal for each call.
  const fetching = new AbortController();
  const abort = (): void => fetching.abort();
  const timer = setTimeout(abort, TIMEOUT_SECONDS * SECOND);
  stopped.addEventListener('abort', abort);
  const noAnswer = (error: unknown): never => {
    const cause = fetching.signal.aborted ? `within ${TIMEOUT_SECONDS} s` : `(${networkCause(error)})`;
    throw new NoAnswer(`The camera did not answer ${cause}.`);
  };
  try {
    const response = await respond(login, fetching.signal).catch(noAnswer);
    const fault = faultOf(response);
    if (!fault) return await readStream(response).catch(noAnswer);
    response.destroy();
    throw fault;
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', abort);
  }
}

/** Follows redirects only within the camera, which is all that the watch may reach. */
async function respond(login: Login, signal: AbortSignal): Promise<IncomingMessage> {
  let { url } = login;
  let wasChallenged = false;
  for (let requests = 1; ; requests++) {
    const response = await request({ url, headers: login.headersFor(url) }, { signal });
    const next = redirectOf(response, url);
    if (requests === MAX_REQUESTS) return response;
    if (next?.origin === url.origin) url = next;
    else if (response.statusCode === 401 && !wasChallenged && login.takeChallenge(response)) wasChallenged = true;
    else return response;
    response.resume();
  }
}

function faultOf({ statusCode = 0, headers }: IncomingMessage): Error | undefined {
  const status = `HTTP ${statusCode}`;
  if (statusCode >= 500 || statusCode === 429) return new NoAnswer(`The camera failed (${status}).`);
  if (statusCode === 401 || statusCode === 403) return new Error(`The camera refused the login (${status}).`);
  if (statusCode >= 300) return new Error(`The camera has no picture at this URL (${status}).`);
  if (!/^multipart\//i.test(headers['content-type'] ?? '')) return undefined;
  return new Error("This URL is a stream of pictures. Give the camera's snapshot URL, or its rtsp:// URL.");
}
