// Brings a watch's events to its targets. What is to be sent is stored first, so a failure or a restart loses nothing.
import type { Agent } from '../agent/agent.ts';
import type { Log } from '../agent/log.ts';
import type { Delivery, WatchState } from '../agent/store/watch-state.ts';
import type { WatchEntry } from '../agent/watch-entry.ts';
import { MINUTE, parseDuration, SECOND } from '../base/duration.ts';
import { messageOf } from '../base/errors.ts';
import { conditionOf } from './question.ts';
import { notifiersOf, SHEET, type Target, targetsOf } from './targets/index.ts';

const WAIT_MS = { first: 2 * SECOND, most: 5 * MINUTE };

export class Outbox {
  /** By target: why its last delivery failed. */
  readonly faults = new Map<string, string>();
  readonly #agent: Agent;
  readonly #entry: WatchEntry;
  readonly #state: WatchState;
  readonly #log: Log;
  readonly #targets: Target[];
  readonly #isWanted: ReturnType<typeof conditionOf>;
  readonly #sending = new Map<string, Promise<void>>();
  #isClosed = false;

  constructor(agent: Agent, entry: WatchEntry, state: WatchState, log: Log) {
    this.#agent = agent;
    this.#entry = entry;
    this.#state = state;
    this.#log = log;
    this.#targets = targetsOf(entry, agent);
    this.#isWanted = conditionOf(entry);
  }

  /** Tells of it where `when` and the cooldown allow. The answer to an event whose failure was told is never held back. */
  addEvent(id: string): void {
    const event = this.#agent.conversations.timeline.get(id);
    if (event?.kind !== 'event' || !this.#isWanted(event)) return;
    const cooldown = parseDuration(this.#entry.cooldown ?? '');
    if (cooldown && !this.#state.progressOf(id)?.toldAt && this.#state.wasToldWithin(cooldown)) return;
    this.#state.markTold(id);
    this.addNotice(id);
  }

  /** Tells of an event or a gap, whatever the conditions. */
  addNotice(id: string): void {
    for (const name of notifiersOf(this.#entry)) this.#state.enqueue(name, id);
  }

  addRow(id: string, file: string): void {
    if (this.#entry.out) this.#state.enqueue(SHEET, id, file);
  }

  /** Starts to send what is due. Each target goes at its own pace. */
  flush(): void {
    for (const target of this.#targets) {
      const { name } = target;
      if (this.#isClosed || this.#sending.has(name)) continue;
      const sending = this.#sendDue(target).catch((error: unknown) => this.#noteFault(name, error));
      this.#sending.set(
        name,
        sending.finally(() => this.#sending.delete(name)),
      );
    }
  }

  /** Waits for what is on its way, so that the next process does not send it again. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#sending.values());
  }

  async #sendDue({ name, atOnce, send }: Target): Promise<void> {
    const due = (): Delivery[] => (this.#isClosed ? [] : this.#state.dueDeliveries(name, atOnce));
    for (let batch = due(); batch.length; batch = due()) {
      try {
        await send(batch);
        this.faults.delete(name);
        for (const delivery of batch) this.#state.dequeue(delivery);
      } catch (error) {
        this.#noteFault(name, error);
        for (const it of batch)
          this.#state.postpone(it, Date.now() + Math.min(WAIT_MS.most, WAIT_MS.first * 2 ** it.tries));
      }
    }
  }

  #noteFault(name: string, error: unknown): void {
    const fault = `--${name} failed, and is tried again: ${messageOf(error)}`;
    if (fault !== this.faults.get(name)) this.#log(fault);
    this.faults.set(name, fault);
  }
}
