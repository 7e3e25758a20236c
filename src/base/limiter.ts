import pLimit, { type LimitFunction } from 'p-limit';
import { atMost } from './waiting.ts';

/** A job gives up its slot after this long, so that a slow one delays no others. It keeps its memory. */
const LEASE_MS = 500;
const MAX_SMALL_BYTES = 32 * 2 ** 20;
/** What the small jobs may take together, for each slot. */
const BYTES_A_SLOT = 64 * 2 ** 20;

/** Bounds the memory that jobs take together. Heavy jobs wait apart, so small ones pass them. */
export class Limiter {
  readonly #slots: LimitFunction;
  readonly #heavy: LimitFunction;
  readonly #waiting: { bytes: number; start(): void }[] = [];
  #freeBytes: number;

  constructor(width: number) {
    this.#slots = pLimit(width);
    this.#heavy = pLimit(width);
    this.#freeBytes = width * BYTES_A_SLOT;
  }

  /** Starts `width` jobs at a time. This smooths a burst, and only `reserve` bounds slow jobs. */
  pace<Result>(job: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => void this.#slots(() => atMost(LEASE_MS, job().then(resolve, reject))));
  }

  /** Holds `bytes` until the job ends. At most `width` heavy jobs run at once, and as many small ones as fit. */
  async reserve<Result>(bytes: number, job: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (bytes > MAX_SMALL_BYTES) return this.#runHeavy(job, signal);
    await new Promise<void>((start) => {
      this.#waiting.push({ bytes, start });
      this.#startThoseThatFit();
    });
    try {
      return await job();
    } finally {
      this.#freeBytes += bytes;
      this.#startThoseThatFit();
    }
  }

  /** The wait may be long, so an abort during it ends it. */
  #runHeavy<Result>(job: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      let hasLeft = false;
      const leave = (): void => {
        hasLeft = true;
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', leave);
      void this.#heavy(() => {
        signal?.removeEventListener('abort', leave);
        return hasLeft ? undefined : job().then(resolve, reject);
      });
    });
  }

  #startThoseThatFit(): void {
    for (let next = this.#waiting[0]; next && next.bytes <= this.#freeBytes; next = this.#waiting[0]) {
      this.#freeBytes -= next.bytes;
      this.#waiting.shift()?.start();
    }
  }
}
