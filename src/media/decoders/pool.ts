import { EventEmitter } from 'node:events';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import { Tinypool } from 'tinypool';
import { systemCode } from '../../base/errors.ts';
import { packagePath } from '../../base/install.ts';
import { MAX_DECODE_SECONDS } from '../../image/limits.ts';
import type * as worker from './worker.ts';

type Tasks = typeof worker;

/** At least two, so that one slow picture never holds up the next; at most four, since a HEIC takes 300 MB. */
const THREADS = Math.min(4, Math.max(2, availableParallelism()));

const pool = new Tinypool({
  filename: pathToFileURL(packagePath('dist', 'decoder.js')).href,
  minThreads: 0,
  maxThreads: THREADS,
  // A WebAssembly heap never shrinks. Ending the thread gives it back.
  idleTimeout: 2000,
  // The host program's flags, such as --input-type, are not meant for this worker.
  execArgv: [],
});

/** Jobs wait here and not in the pool, so that their time starts when a thread is free. */
const whenFree = pLimit(THREADS);

/** Starts a second thread beside the first, and not only when a job waits for it. `name` loads what it will need. */
export function startTwoThreads(name: 'pdfStart'): void {
  if (pool.threads.length) return;
  // A failure shows in the jobs that follow.
  for (let i = 0; i < 2; i++) inWorker(name, undefined).catch(() => {});
}

export function inWorker<Name extends keyof Tasks>(
  name: Name,
  job: Parameters<Tasks[Name]>[0],
): ReturnType<Tasks[Name]> {
  const run = (): Promise<unknown> => runInTime(name, job);
  // What broke the thread may have been an earlier file.
  const again = (error: unknown): Promise<unknown> => (systemCode(error) === 'crash' ? run() : Promise.reject(error));
  return whenFree(() => run().catch(again)) as ReturnType<Tasks[Name]>;
}

/** `AbortSignal.timeout` is slow to make, and outlives its job. A long PDF has a job for each page. */
function runInTime(name: string, job: unknown): Promise<unknown> {
  const signal = new EventEmitter();
  const timer = setTimeout(() => signal.emit('abort'), MAX_DECODE_SECONDS * 1000);
  return pool.run(job, { name, signal }).finally(() => clearTimeout(timer));
}
