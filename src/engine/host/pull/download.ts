// One file over HTTP: resumed, checked, and given up on when it stalls.

import { createReadStream, existsSync, truncateSync } from 'node:fs';
import { appendFile, rename, rm, stat } from 'node:fs/promises';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MurError } from '../../../base/errors.ts';
import { networkCause, redirectOf, request } from '../../../base/http.ts';
import { requestedWait, tryAgain } from '../../../base/retry-after.ts';
import { sha256Of } from '../../../files/identity.ts';

const STALL_MS = 30_000;
const MAX_REDIRECTS = 10;
const MAX_RETRIES = 4;
const FIRST_WAIT_MS = 1000;
/** The hub counts requests in windows of five minutes. */
const MAX_WAIT_MS = 5 * 60_000;
const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;

export interface Fetching {
  signal?: AbortSignal;
  /** Goes to the server that is asked first, and to no other that it redirects to. */
  token?: string;
  /** How long the server may stay silent. */
  stallMs?: number;
  /** A busy server that asks for a longer wait is given up on. */
  maxWaitMs?: number;
  onWait?: (ms: number) => void;
}

export interface Download extends Fetching {
  url: string;
  path: string;
  sha256: string;
  onBytes?: (done: number, total: number) => void;
}

interface Asking {
  method?: string;
  headers?: Record<string, string>;
  /** Follows only the server's redirects to itself, as for a repository that was renamed. */
  staysOnServer?: boolean;
}

/** The server answered, and not with the file. */
export class Refusal extends MurError {}

/** The server answered 429 or 5xx for longer than we waited. */
export class Busy extends MurError {}

/** The file appears at `path` only once its hash is right. Until then its bytes wait in `path.part`. */
export async function download(job: Download): Promise<void> {
  if (existsSync(job.path)) return;
  const part = `${job.path}.part`;
  await appendFile(part, '');
  await fetchRest(job, part);
  if ((await sha256Of(createReadStream(part, { signal: job.signal, highWaterMark: 1 << 20 }))) !== job.sha256) {
    await rm(part);
    throw new MurError(
      'download-failed',
      `${basename(job.path)} from ${new URL(job.url).host} does not match its SHA-256, and was deleted.`,
      'Try again. If that fails too, set HF_ENDPOINT to another mirror.',
    );
  }
  await rename(part, job.path);
}

/** A file that is small enough to hold. */
export async function fetchText(url: string, options: Fetching = {}): Promise<string> {
  using transfer = new Transfer(url, options);
  return String(await buffer(transfer.read(accepted(url, await transfer.open()))));
}

/** The server's own headers, which may be those of a redirect to another. */
export async function fetchHeaders(url: string, options: Fetching): Promise<IncomingHttpHeaders> {
  using transfer = new Transfer(url, options);
  return accepted(url, await transfer.open({ method: 'HEAD', staysOnServer: true })).headers;
}

async function fetchRest(job: Download, part: string): Promise<void> {
  const { url, onBytes } = job;
  using transfer = new Transfer(url, job);
  let done = (await stat(part)).size;
  const response = await transfer.open({ headers: done ? { range: `bytes=${done}-` } : {} });
  if (response.statusCode === RANGE_NOT_SATISFIABLE) return;
  if (accepted(url, response).statusCode !== PARTIAL_CONTENT) done = 0;
  // Not awaited: what has arrived unread is lost when the connection breaks.
  truncateSync(part, done);
  const total = done + Number(response.headers['content-length']);
  for await (const chunk of transfer.read(response)) {
    await appendFile(part, chunk);
    done += chunk.length;
    if (total) onBytes?.(done, total);
  }
}

/** One request, which waits for a busy server, and fails when no byte has come for too long. */
class Transfer {
  readonly #url: URL;
  readonly #options: Fetching;
  readonly #signal: AbortSignal;
  readonly #own = new AbortController();
  #timer?: NodeJS.Timeout;
  #response?: IncomingMessage;

  constructor(url: string, options: Fetching) {
    this.#url = new URL(url);
    this.#options = options;
    this.#signal = AbortSignal.any(options.signal ? [options.signal, this.#own.signal] : [this.#own.signal]);
  }

  async open(asking: Asking = {}): Promise<IncomingMessage> {
    const { stallMs = STALL_MS, maxWaitMs = MAX_WAIT_MS, onWait } = this.#options;
    try {
      for (let retries = 0; ; retries++) {
        this.#timer = setTimeout(() => this.#own.abort(), stallMs);
        const response = await this.#follow(asking);
        const waitMs = Math.max(requestedWait(response.headers) ?? 0, FIRST_WAIT_MS * 2 ** retries);
        if (!isBusy(response) || retries === MAX_RETRIES || waitMs > maxWaitMs) return response;
        this[Symbol.dispose]();
        onWait?.(waitMs);
        await sleep(waitMs, undefined, { signal: this.#signal });
      }
    } catch (error) {
      throw this.#explain(error);
    }
  }

  async #follow({ method = 'GET', headers, staysOnServer }: Asking): Promise<IncomingMessage> {
    const { token } = this.#options;
    for (let url = this.#url, left = MAX_REDIRECTS; ; left--) {
      const login = token && url.origin === this.#url.origin && { authorization: `Bearer ${token}` };
      const endpoint = { url, headers: { 'accept-encoding': 'identity', ...login, ...headers } };
      this.#response = await request(endpoint, { method, signal: this.#signal });
      const next = redirectOf(this.#response, url);
      if (!next || (staysOnServer && next.origin !== url.origin)) return this.#response;
      if (!left) throw new Error('it redirects in a circle');
      this.#response.destroy();
      url = next;
    }
  }

  async *read(response: IncomingMessage): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of response) {
        this.#timer?.refresh();
        yield chunk;
      }
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** Also hangs up on a body that was not read. */
  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#response?.destroy();
  }

  #explain(error: unknown): MurError {
    if (error instanceof MurError) return error;
    return new MurError(
      'download-failed',
      `The download from ${this.#url.host} failed (${this.#own.signal.aborted ? 'it stalled' : networkCause(error)}).`,
      'Check the network and try again; it resumes where it stopped. HF_ENDPOINT names a mirror.',
    );
  }
}

function accepted(url: string, response: IncomingMessage): IncomingMessage {
  const { statusCode: status = 0 } = response;
  if (status < 400) return response;
  const { host, pathname } = new URL(url);
  const cause = `${host} answered ${status} for ${pathname}.`;
  if (isBusy(response)) {
    const remedy = `${tryAgain(requestedWait(response.headers))} HF_TOKEN raises the hub's limits, and HF_ENDPOINT names a mirror.`;
    throw new Busy('download-failed', cause, remedy);
  }
  const remedy = "Check the model's name and HF_ENDPOINT. A model that is not public needs a valid HF_TOKEN.";
  throw new Refusal('download-failed', cause, remedy);
}

function isBusy({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode === 429 || statusCode >= 500;
}
