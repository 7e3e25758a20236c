// How long a busy server asks us to wait.
import type { IncomingHttpHeaders } from 'node:http';
import { count, formatTime } from './format.ts';

const MINUTE_MS = 60_000;
/** A longer wait is a server's mistake, and may be past any date. */
const YEAR_MS = 365 * 24 * 60 * MINUTE_MS;

/** In milliseconds. `RateLimit` counts only once no request is left. */
export function requestedWait(headers: IncomingHttpHeaders): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': after = '', ratelimit = '' } = headers;
  const reset = /\br=0;\s*t=(\d+)/.exec(String(ratelimit))?.[1];
  const waits = [
    Number(ms),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
    Number(reset) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}

export function tryAgain(waitMs = 0): string {
  if (waitMs < MINUTE_MS || waitMs > YEAR_MS) return 'Try again later.';
  const time = formatTime(new Date(Date.now() + waitMs + MINUTE_MS - 1).toISOString());
  return `It asks for a wait of ${count(Math.ceil(waitMs / MINUTE_MS), 'minute')}: try again after ${time}.`;
}
