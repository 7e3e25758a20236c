// One file over HTTP: resumed, checked, and given up on when it stalls.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, truncateSync } from 'node:fs';
import { appendFile, rename, rm, stat } from 'node:fs/promises';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import { MurError } from '../../base/errors.ts';
import { networkCause, redirectOf, request } from '../../base/http.ts';

const STALL_MS = 30_000;
const MAX_REDIRECTS = 10;
const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;

export interface Download {
  url: string;
  path: string;
  sha256: string;
  onBytes?: (done: number, total: number) => void;
  signal?: AbortSignal;
  /** How long the server may stay silent. */
  stallMs?: number;
}

/** The server answered, and not with the file. */
export class Refusal extends MurError {}

/** The file appears at `path` only once its hash is right. Until then its bytes wait in `path.part`. */
export async function download(job: Download): Promise<void> {
  if (existsSync(job.path)) return;
  const part = `${job.path}.part`;
  await appendFile(part, '');
  await fetchRest(job, part);
  if ((await hashFile(part, job.signal)) !== job.sha256) {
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
export async function fetchText(url: string, signal?: AbortSignal): Promise<string> {
  const transfer = new Transfer(url, STALL_MS, signal);
  try {
    const chunks: Buffer[] = [];
    for await (const chunk of transfer.read(accepted(url, await transfer.open()))) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  } finally {
    transfer.stop();
  }
}

/** The headers of the first answer, which may be a redirect. */
export async function fetchHeaders(url: string, signal?: AbortSignal): Promise<IncomingHttpHeaders> {
  const transfer = new Transfer(url, STALL_MS, signal);
  try {
    return accepted(url, await transfer.open({ method: 'HEAD', redirects: 0 })).headers;
  } finally {
    transfer.stop();
  }
}

async function fetchRest({ url, onBytes, signal, stallMs = STALL_MS }: Download, part: string): Promise<void> {
  const transfer = new Transfer(url, stallMs, signal);
  try {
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
  } finally {
    transfer.stop();
  }
}

/** One request, which fails when no byte has come for too long. */
class Transfer {
  readonly #url: URL;
  readonly #signal: AbortSignal;
  readonly #own = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #response?: IncomingMessage;

  constructor(url: string, stallMs: number, outer?: AbortSignal) {
    this.#url = new URL(url);
    this.#signal = AbortSignal.any(outer ? [outer, this.#own.signal] : [this.#own.signal]);
    this.#timer = setTimeout(() => this.#own.abort(), stallMs);
  }

  async open({ method = 'GET', headers = {}, redirects = MAX_REDIRECTS } = {}): Promise<IncomingMessage> {
    try {
      for (let url = this.#url, left = redirects; ; left--) {
        const endpoint = { url, headers: { 'accept-encoding': 'identity', ...headers } };
        this.#response = await request(endpoint, { method, signal: this.#signal });
        const next = redirectOf(this.#response, url);
        if (!next || !redirects) return this.#response;
        if (!left) throw new Error('it redirects in a circle');
        this.#response.destroy();
        url = next;
      }
    } catch (error) {
      throw this.#explain(error);
    }
  }

  async *read(response: IncomingMessage): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of response) {
        this.#timer.refresh();
        yield chunk;
      }
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** Also hangs up on a body that was not read. */
  stop(): void {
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

async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}

function accepted(url: string, response: IncomingMessage): IncomingMessage {
  const { statusCode: status = 0 } = response;
  if (status < 400) return response;
  const { host, pathname } = new URL(url);
  const remedy =
    status === 429 || status >= 500
      ? 'Try again later, or set HF_ENDPOINT to a mirror.'
      : "Check the model's name and HF_ENDPOINT. The model must be public.";
  throw new Refusal('download-failed', `${host} answered ${status} for ${pathname}.`, remedy);
}
