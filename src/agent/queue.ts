// The order of an agent's turns: those of one conversation one after another, and only so many side by side.
import pLimit from 'p-limit';

/** Each running turn holds its pictures in memory while the model thinks. */
const MAX_RUNNING = 64;

export class Queue {
  readonly #slots = pLimit(MAX_RUNNING);
  /** For each busy conversation, the end of all its turns. */
  readonly #tails = new Map<string, Promise<unknown>>();
  readonly #maxWaiting: number;
  #entered = 0;

  constructor(maxWaiting: number) {
    this.#maxWaiting = maxWaiting;
  }

  isFullFor(contextId: string): boolean {
    const running = Math.min(this.#tails.size, MAX_RUNNING);
    const mustWait = this.#tails.has(contextId) || running === MAX_RUNNING;
    return mustWait && this.#entered - running >= this.#maxWaiting;
  }

  /**
   * Runs `work` after the conversation's earlier work. If `signal` aborts, it runs at once, and later work still waits
   * for the earlier. Work that is `exempt` does not count against the limit.
   */
  add<Result>(
    contextId: string,
    signal: AbortSignal,
    work: () => Promise<Result>,
    { exempt = false } = {},
  ): Promise<Result> {
    const due = new Promise<void>((start) => {
      signal.addEventListener('abort', () => start());
      const inSlot = (): Promise<unknown> => {
        start();
        return done.catch(() => {});
      };
      const tail: Promise<unknown> = Promise.resolve(this.#tails.get(contextId))
        .then(() => this.#slots(inSlot))
        .then(() => this.#tails.get(contextId) === tail && this.#tails.delete(contextId));
      this.#tails.set(contextId, tail);
    });
    if (!exempt) this.#entered++;
    const done = due.then(work).finally(() => exempt || this.#entered--);
    return done;
  }

  async idle(): Promise<void> {
    while (this.#tails.size) await Promise.all(this.#tails.values());
  }
}
