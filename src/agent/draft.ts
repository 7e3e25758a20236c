// Stores a running turn before its events go out, so that `kill -9` loses nothing that anyone has seen.
import type { TurnEvent, TurnRecord } from '../turn/types.ts';

const MIN_PAUSE_MS = 40;
/** A long record is written less often: writing takes a twentieth of the time at most. */
const PAUSE_FACTOR = 20;

export class Draft {
  readonly #save: (record: TurnRecord) => void;
  readonly #send: (event: TurnEvent) => void;
  readonly #held: TurnEvent[] = [];
  #unsaved?: () => TurnRecord;
  #timer?: NodeJS.Timeout;

  /** `save` must not throw. */
  constructor(save: (record: TurnRecord) => void, send: (event: TurnEvent) => void) {
    this.#save = save;
    this.#send = send;
  }

  readonly onChange = (snapshot: () => TurnRecord): void => {
    this.#unsaved = snapshot;
    this.#timer ??= setTimeout(() => this.#flush());
  };

  readonly onEvent = (event: TurnEvent): void => {
    if (this.#unsaved) this.#held.push(event);
    else this.#send(event);
  };

  /** For when the turn's final record has been stored. */
  close(): void {
    clearTimeout(this.#timer);
    this.#release();
  }

  #flush(): void {
    this.#timer = undefined;
    if (!this.#unsaved) return;
    const start = performance.now();
    this.#save(this.#unsaved());
    const pause = Math.max(MIN_PAUSE_MS, PAUSE_FACTOR * (performance.now() - start));
    this.#timer = setTimeout(() => this.#flush(), pause);
    this.#release();
  }

  #release(): void {
    this.#unsaved = undefined;
    for (const event of this.#held.splice(0)) this.#send(event);
  }
}
