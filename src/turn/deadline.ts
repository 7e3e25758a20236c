import { addAbortListener } from 'node:events';
import { MurError } from '../base/errors.ts';

/** The words for a turn that its caller canceled. */
export const CANCELED = 'The turn was canceled.';

/** Aborts a turn when its caller cancels it or its time is up. The signal's reason is the turn's error. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #seconds: number;
  readonly #listener?: Disposable;
  #timer?: NodeJS.Timeout;

  constructor(seconds: number, caller?: AbortSignal) {
    const cancel = (): void => this.#controller.abort(cancellationOf(caller?.reason));
    this.#seconds = seconds;
    if (caller?.aborted) cancel();
    else this.#listener = caller && addAbortListener(caller, cancel);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Starts the clock, unless it runs already. */
  start(): void {
    this.#timer ??= setTimeout(() => {
      const remedy = "Try again, or raise limits.turn_timeout_secs in the agent's profile.";
      this.#controller.abort(new MurError('timeout', `There was no answer within ${this.#seconds} s.`, remedy));
    }, this.#seconds * 1000);
  }

  /** Sets a running clock back to its start, since a download does not count. */
  reset(): void {
    this.#timer?.refresh();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#listener?.[Symbol.dispose]();
  }
}

/** A caller may say in its own words why it cancels. */
export function cancellationOf(reason: unknown): MurError {
  const isWorded = reason instanceof MurError && ['canceled', 'not-asked'].includes(reason.code);
  return isWorded ? reason : new MurError('canceled', CANCELED);
}
