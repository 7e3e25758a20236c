// Tells a fault that every file would meet, such as a wrong key, from one that a file has alone.
import type { ErrorCode, Failure } from '../base/errors.ts';

/** A picture that a server refuses has been told from these already, and is withheld. */
const OF_THE_SERVER: ErrorCode[] = ['model-refused', 'model-unavailable', 'model-unreachable', 'timeout'];
const MAX_IN_A_ROW = 3;
/** Files that failed in an earlier run too prove less, and must not bar the way to the others for ever. */
const MAX_WITH_EARLIER = 10;

export class Breaker {
  #code?: ErrorCode;
  #inARow = 0;
  #anew = 0;

  /** An answer that was still under way closes it again. */
  get isOpen(): boolean {
    return this.#anew >= MAX_IN_A_ROW || this.#inARow >= MAX_WITH_EARLIER;
  }

  /** Gives whether it is the same fault as the last. */
  note(error: Failure | undefined, failedEarlier = false): boolean {
    // The server was never asked.
    if (error?.code === 'image-withheld') return false;
    const code = error && OF_THE_SERVER.includes(error.code) ? error.code : undefined;
    const repeats = Boolean(code) && code === this.#code;
    this.#code = code;
    this.#inARow = code ? this.#inARow + 1 : 0;
    this.#anew = code ? this.#anew + Number(!failedEarlier) : 0;
    return repeats;
  }
}
