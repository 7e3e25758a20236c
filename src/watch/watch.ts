// One running watch: it follows its trigger for as long as the agent runs, through any fault.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../agent/agent.ts';
import type { Log } from '../agent/log.ts';
import type { WatchState } from '../agent/store/watch-state.ts';
import type { WatchEntry, WatchStatus } from '../agent/watch-entry.ts';
import { MINUTE, SECOND } from '../base/duration.ts';
import { failureOf } from '../base/errors.ts';
import { Asker } from './asker.ts';
import { baselineKey, recordBaseline } from './baseline.ts';
import { Coverage } from './coverage.ts';
import { Outbox } from './outbox.ts';
import type { Occurrence, Trigger, TriggerContext } from './trigger.ts';
import { openTrigger } from './triggers/index.ts';

/** Before a source that failed is tried again. It doubles with each failure. */
const WAIT_MS = { first: 250, most: 5 * SECOND };
const SILENCE_MS = 5 * MINUTE;

export class Watch {
  readonly #agent: Agent;
  readonly #entry: WatchEntry;
  readonly #state: WatchState;
  readonly #coverage: Coverage;
  readonly #outbox: Outbox;
  readonly #asker: Asker;
  readonly #stop = new AbortController();
  #loops: Promise<unknown> = Promise.resolve();
  #failures = 0;
  #storeFault?: string;

  /** Throws for an entry whose fields or condition are wrong. */
  constructor(agent: Agent, entry: WatchEntry, agentLog: Log) {
    const log: Log = (line) => agentLog(`watch ${entry.id}: ${line}`);
    this.#agent = agent;
    this.#entry = entry;
    this.#state = agent.conversations.stateOf(entry.id);
    this.#coverage = new Coverage(agent.conversations.timeline, entry.id, log);
    this.#outbox = new Outbox(agent, entry, this.#state, log);
    this.#asker = new Asker(agent, entry, this.#state, this.#outbox);
  }

  get status(): WatchStatus {
    const faults = [
      this.#coverage.outage?.reason,
      this.#storeFault,
      this.#asker.fault,
      ...this.#outbox.faults.values(),
    ];
    return { id: this.#entry.id, faults: faults.filter((fault) => fault !== undefined) };
  }

  start(): void {
    this.#loops = Promise.all([this.#follow(), this.#keepUp()]);
  }

  /** Resolves when the events that were under way have ended. What is left over is due at the next start. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#loops;
    this.#coverage.stopped();
    await this.#asker.idle();
    await this.#outbox.close();
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stop;
    const { capabilities, isEmbedded } = this.#agent.model;
    const context: TriggerContext = {
      signal,
      onWatching: (pendingSince) => this.#onWatching(pendingSince),
      onFault: (reason) => this.#coverage.failed(reason),
      hasSeen: (version) => this.#state.hasSeen(version),
      markSeen: (key) => this.#state.markSeen([key]),
      // The built-in model describes one picture better than several.
      maxPictures: isEmbedded ? 1 : capabilities.traits.maxImages,
    };
    let trigger: Trigger | undefined;
    while (!signal.aborted) {
      try {
        trigger ??= await openTrigger(this.#entry);
        // A watch that was written into the profile by hand has none yet.
        if (!this.#state.hasSeen(baselineKey(this.#entry))) await recordBaseline(this.#entry, trigger, this.#state);
        for await (const occurrence of trigger.events(context)) await this.#take(occurrence);
      } catch (error) {
        if (!signal.aborted) await this.#fail(error);
      }
    }
  }

  /** Holds on to an event until it can be stored, such as when the disk has room again. */
  async #take(occurrence: Occurrence): Promise<void> {
    do {
      try {
        return await this.#asker.take(occurrence);
      } catch (error) {
        await this.#fail(error);
      }
    } while (!this.#stop.signal.aborted);
  }

  #onWatching(pendingSince?: Date): void {
    if (this.#coverage.watching(pendingSince)) this.#state.setSilenceTold(false);
    this.#failures = 0;
  }

  async #fail(error: unknown): Promise<void> {
    this.#coverage.failed(failureOf(error).message.replaceAll('\n', ' '));
    await this.#pause(Math.min(WAIT_MS.most, WAIT_MS.first * 2 ** this.#failures++));
  }

  /** The chores that go by the clock. */
  async #keepUp(): Promise<void> {
    for (let isFirst = true; !this.#stop.signal.aborted; await this.#pause(SECOND)) {
      try {
        if (isFirst) this.#state.makeAllDue();
        isFirst = false;
        this.#outbox.flush();
        this.#coverage.tick();
        this.#tellSilence();
        await this.#asker.retryDue();
        this.#storeFault = undefined;
      } catch (error) {
        this.#storeFault = failureOf(error).message;
      }
    }
  }

  #tellSilence(): void {
    const { since, cause, gapId } = this.#coverage.outage ?? {};
    if (cause !== 'fault' || !gapId || Date.now() - Number(since) < SILENCE_MS) return;
    this.#state.atomically(() => this.#state.setSilenceTold(true) && this.#outbox.addNotice(gapId));
  }

  #pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#stop.signal }).catch(() => {});
  }
}
