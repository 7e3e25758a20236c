import { batch, type ReadonlySignal, signal } from '@preact/signals';
import { messageOf } from '../../../base/errors.ts';

/** Keeps something from the server current. An answer that is late, or is for an earlier query, is dropped. */
export class Loader<Query, Result> {
  /** Why the last load failed. */
  readonly fault = signal('');
  readonly #query: ReadonlySignal<Query>;
  readonly #fetch: (query: Query) => Promise<Result>;
  readonly #take: (result: Result) => void;
  #asked = 0;
  #answered = 0;

  constructor(query: ReadonlySignal<Query>, fetch: (query: Query) => Promise<Result>, take: (result: Result) => void) {
    this.#query = query;
    this.#fetch = fetch;
    this.#take = take;
  }

  /** Drops the answers that are on their way, since they may lack a change that was just made. */
  dropPending(): void {
    this.#answered = ++this.#asked;
  }

  /** An effect that calls it runs again when the query changes. Never rejects. */
  async load(): Promise<void> {
    const [query, number] = [this.#query.value, ++this.#asked];
    const outcome = await this.#fetch(query).then(
      (result) => ({ result }),
      (error: unknown) => ({ fault: messageOf(error) }),
    );
    if (query !== this.#query.value || number < this.#answered) return;
    this.#answered = number;
    batch(() => {
      this.fault.value = 'fault' in outcome ? outcome.fault : '';
      if ('result' in outcome) this.#take(outcome.result);
    });
  }
}
