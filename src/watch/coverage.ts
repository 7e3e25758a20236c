// When a watch was really watching. All other time becomes a gap, so that "nothing happened" is never a guess.
import type { Log } from '../agent/log.ts';
import { type GapCause, NOT_RUNNING, type Timeline } from '../agent/store/timeline.ts';
import { SECOND } from '../base/duration.ts';

/** After `kill -9`, the gap starts at most this much too early, or with the visit that was under way. */
const MARK_EVERY_MS = 5 * SECOND;
/** Between two ticks, this much time means that the process did not run. */
const JUMP_MS = 20 * SECOND;
const JUMPED = 'The machine was asleep, or its clock jumped ahead.';
/** How many of its earlier reasons a gap names. */
const MAX_EARLIER = 3;

interface Outage {
  since: Date;
  cause: GapCause;
  reason: string;
  /** Its other reasons, each once and the latest first. */
  earlier: string[];
  /** Absent until the gap has been written, which a full disk delays. */
  gapId?: string;
  /** The reasons as the timeline has them. */
  written?: string;
}

export class Coverage {
  readonly #timeline: Timeline;
  readonly #watch: string;
  readonly #log: Log;
  /** Absent until the source has worked in this process. Until then, the gap of the last stop is open. */
  #watchedAt?: Date;
  /** The start of an event that is only in memory. A kill would lose it, so the stored mark stays there. */
  #pendingSince?: Date;
  #outage?: Outage;
  #markedAt = Number.NEGATIVE_INFINITY;
  #tickedAt = Date.now();

  constructor(timeline: Timeline, watch: string, log: Log) {
    this.#timeline = timeline;
    this.#watch = watch;
    this.#log = log;
  }

  get outage(): Readonly<Outage> | undefined {
    return this.#outage;
  }

  /** Gives whether this ended a gap. Throws when that cannot be stored, and the gap then goes on. */
  watching(pendingSince?: Date): boolean {
    this.#pendingSince = pendingSince;
    this.#checkClock();
    const isBack = Boolean(this.#outage) || !this.#watchedAt;
    const now = new Date();
    if (isBack) {
      this.#writeGap();
      this.#timeline.turnOver(this.#watch, now);
      if (this.#outage) this.#log('watching again');
    }
    [this.#watchedAt, this.#outage] = [now, undefined];
    return isBack;
  }

  /** The gap starts when the source last worked. It stays one gap when its reason changes, since reasons may alternate. */
  failed(reason: string): void {
    const outage = this.#outage;
    if (reason === outage?.reason) return;
    this.#log(reason);
    if (outage?.cause !== 'fault') this.#begin('fault', reason);
    else {
      const earlier = [outage.reason, ...outage.earlier].filter((it) => it !== reason).slice(0, MAX_EARLIER);
      this.#record({ ...outage, reason, earlier });
    }
  }

  stopped(): void {
    if (this.#watchedAt || this.#outage) this.#begin('stopped', NOT_RUNNING);
  }

  /** To be called about once a second. */
  tick(): void {
    this.#checkClock();
    this.#writeGap();
    const at = this.#outage ? new Date() : (this.#pendingSince ?? this.#watchedAt);
    if (!at || performance.now() - this.#markedAt < MARK_EVERY_MS) return;
    // A command that read the timeline during a restart may have opened a gap.
    if (this.#outage) this.#timeline.markWatched(this.#watch, at);
    else this.#timeline.turnOver(this.#watch, at);
    this.#markedAt = performance.now();
  }

  #checkClock(): void {
    const step = Date.now() - this.#tickedAt;
    this.#tickedAt += step;
    if (step < -JUMP_MS) this.#log(`the clock was turned back by ${Math.round(-step / SECOND)} s`);
    if (step <= JUMP_MS) return;
    if (this.#outage?.cause === 'fault') this.failed(JUMPED);
    else if (this.#watchedAt && !this.#outage) this.#begin('stopped', JUMPED);
  }

  #begin(cause: GapCause, reason: string): void {
    const before = this.#outage;
    const since = before ? (before.gapId ? new Date() : before.since) : (this.#watchedAt ?? new Date());
    this.#record({ since, cause, reason, earlier: [] });
  }

  #record(outage: Outage): void {
    this.#outage = outage;
    try {
      this.#writeGap();
    } catch {
      // The next tick tries again, and reports it.
    }
  }

  #writeGap(): void {
    const outage = this.#outage;
    if (!outage) return;
    const { since, cause, earlier, gapId } = outage;
    const reason = [outage.reason, ...(earlier.length ? ['Before that:', ...earlier] : [])].join(' ');
    if (!gapId) outage.gapId = this.#timeline.turnOver(this.#watch, since, { cause, reason });
    else if (reason !== outage.written) this.#timeline.setReason(gapId, reason);
    outage.written = reason;
  }
}
