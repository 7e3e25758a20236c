import { EventEmitter, on } from 'node:events';
import type { TurnEvent } from '../turn/types.ts';

/** A running turn's events, for any number of followers. One that comes late hears it all from the start. */
export class Broadcast {
  readonly #emitter = new EventEmitter<{ event: [TurnEvent]; end: [] }>().setMaxListeners(0);
  readonly #past: TurnEvent[] = [];
  #ended = false;

  readonly send = (event: TurnEvent): void => {
    const last = this.#past.at(-1);
    if (last?.type === 'progress' && event.type === 'progress') this.#past.pop();
    this.#past.push(event);
    this.#emitter.emit('event', event);
  };

  end(): void {
    this.#ended = true;
    this.#emitter.emit('end');
  }

  async *follow(): AsyncGenerator<TurnEvent> {
    const coming = this.#ended ? [] : on(this.#emitter, 'event', { close: ['end'] });
    yield* [...this.#past];
    for await (const [event] of coming) yield event;
  }
}
