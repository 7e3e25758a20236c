import pLimit, { type LimitFunction } from 'p-limit';
import { atMost } from './waiting.ts';

/** Work that takes longer stops counting, so that a slow job holds up no others for long. */
const LEASE_MS = 500;

/** Lets a few jobs through at a time, to bound the memory that they take together. */
export class Limiter {
  readonly #limit: LimitFunction;

  constructor(width: number) {
    this.#limit = pLimit(width);
  }

  run<Result>(job: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => void this.#limit(() => atMost(LEASE_MS, job().then(resolve, reject))));
  }
}
