// One file over HTTP: resumed, checked, and given up on when it stalls.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { appendFile, rename, rm, stat, truncate } from 'node:fs/promises';
import { basename } from 'node:path';
import { MurError, messageOf, systemCode } from '../../base/errors.ts';

const STALL_MS = 30_000;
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

/** A request whose whole answer is small. Only an error status is refused, so a redirect can be inspected. */
export async function fetchSmall(url: string, init: RequestInit): Promise<{ headers: Headers; text: string }> {
  const watchdog = new Watchdog(STALL_MS, init.signal ?? undefined);
  try {
    const response = await fetch(url, { ...init, signal: watchdog.signal });
    if (response.status >= 400) throw refused(url, response.status);
    const chunks: Uint8Array[] = [];
    for await (const chunk of watchdog.watch(response)) chunks.push(chunk);
    return { headers: response.headers, text: Buffer.concat(chunks).toString() };
  } catch (error) {
    throw explain(url, error);
  } finally {
    watchdog.stop();
  }
}

async function fetchRest({ url, onBytes, signal, stallMs = STALL_MS }: Download, part: string): Promise<void> {
  const watchdog = new Watchdog(stallMs, signal);
  try {
    let done = (await stat(part)).size;
    const headers = { 'accept-encoding': 'identity', ...(done ? { range: `bytes=${done}-` } : {}) };
    const response = await fetch(url, { headers, signal: watchdog.signal });
    if (response.status === RANGE_NOT_SATISFIABLE) return;
    if (!response.ok) throw refused(url, response.status);
    if (response.status !== PARTIAL_CONTENT) done = 0;
    await truncate(part, done);
    const total = done + Number(response.headers.get('content-length') ?? Number.NaN);
    for await (const chunk of watchdog.watch(response)) {
      await appendFile(part, chunk);
      done += chunk.length;
      if (total) onBytes?.(done, total);
    }
  } catch (error) {
    throw explain(url, error);
  } finally {
    watchdog.stop();
  }
}

/** Aborts a request when no byte has come for too long. */
class Watchdog {
  readonly signal: AbortSignal;
  readonly #own = new AbortController();
  readonly #timer: NodeJS.Timeout;

  constructor(stallMs: number, outer?: AbortSignal) {
    this.signal = AbortSignal.any(outer ? [outer, this.#own.signal] : [this.#own.signal]);
    this.#timer = setTimeout(() => this.#own.abort(new DOMException('it stalled', 'TimeoutError')), stallMs);
  }

  async *watch(response: Response): AsyncGenerator<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      this.#timer.refresh();
      yield chunk;
    }
  }

  /** Also hangs up on a body that was not read. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#own.abort();
  }
}

async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}

function refused(url: string, status: number): MurError {
  const { host, pathname } = new URL(url);
  const remedy =
    status === 429 || status >= 500
      ? 'Try again later, or set HF_ENDPOINT to a mirror.'
      : "Check the model's name and HF_ENDPOINT. The model must be public.";
  return new MurError('download-failed', `${host} answered ${status} for ${pathname}.`, remedy);
}

/** fetch fails with a TypeError or a DOMException. Anything else is ours or the disk's. */
function explain(url: string, error: unknown): unknown {
  if (!(error instanceof TypeError || error instanceof DOMException)) return error;
  const reason = systemCode(error.cause) ?? messageOf(error.cause ?? error);
  return new MurError(
    'download-failed',
    `The download from ${new URL(url).host} failed (${reason}).`,
    'Check the network and try again; it resumes where it stopped. HF_ENDPOINT names a mirror.',
  );
}
