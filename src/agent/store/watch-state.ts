// What a watch must remember over a restart: the files that it has seen, and what it still has to ask and to tell.
import type { Database } from '../../base/database.ts';
import { HOUR } from '../../base/duration.ts';

/** A notification or a row that has not reached its target yet. */
export interface Delivery {
  seq: number;
  /** The id of an event or a gap. */
  item: string;
  /** For a row: its file, which may be a copy of the event's. */
  file: string | null;
  tries: number;
}

/** Nothing is put off for over an hour, so a later time was set before the clock was turned back. */
const IS_DUE = `(due_at <= :now OR due_at > :now + ${HOUR})`;

export class WatchState {
  readonly #db: Database;
  readonly #watch: string;

  constructor(db: Database, watch: string) {
    this.#db = db;
    this.#watch = watch;
  }

  atomically(work: () => void): void {
    this.#db.inTransaction(work);
  }

  hasSeen(key: string): boolean {
    return Boolean(this.#db.prepare('SELECT 1 FROM seen WHERE watch = ? AND key = ?').get(this.#watch, key));
  }

  markSeen(keys: string[]): void {
    this.#db
      .prepare('INSERT OR IGNORE INTO seen SELECT ?, value FROM json_each(?)')
      .run(this.#watch, JSON.stringify(keys));
  }

  forgetSeen(): void {
    this.#db.prepare('DELETE FROM seen WHERE watch = ?').run(this.#watch);
  }

  /** The latest event about this content. It is open while it is still to be asked. */
  eventWith(key: string): { id: string; at: string; isOpen: number } | undefined {
    const query =
      'SELECT id, at, due_at IS NOT NULL AS isOpen FROM events WHERE watch = ? AND key = ? ORDER BY rowid DESC';
    return this.#db.prepare(query).get(this.#watch, key);
  }

  /** The events that are to be asked again now, the oldest first. */
  dueEvents(limit: number): string[] {
    const query = `SELECT id FROM events INDEXED BY due_events
      WHERE watch = :watch AND due_at IS NOT NULL AND ${IS_DUE} ORDER BY at LIMIT :limit`;
    const rows = this.#db.prepare(query).all({ watch: this.#watch, now: Date.now(), limit });
    return rows.map(({ id }) => id);
  }

  /** How often the model's answer to this event was waited for, and whether anyone was told of it. */
  progressOf(id: string): { tries: number; toldAt: number | null; isDue: number | null } | undefined {
    const query = `SELECT tries, told_at AS toldAt, ${IS_DUE} AS isDue FROM events WHERE id = :id`;
    return this.#db.prepare(query).get({ id, now: Date.now() });
  }

  /** Without `dueAt`, the event is not asked again. */
  settle(id: string, tries: number, dueAt?: number): void {
    this.#db.prepare('UPDATE events SET tries = ?, due_at = ? WHERE id = ?').run(tries, dueAt ?? null, id);
  }

  /** How many events of the last hour went to the model, or are on their way. */
  askedInLastHour(): number {
    const query = `SELECT count(*) AS asked FROM events
      WHERE watch = ? AND at BETWEEN ? AND ? AND (tries > 0 OR due_at IS NOT NULL)`;
    const [from, to] = [Date.now() - HOUR, Date.now()].map((time) => new Date(time).toISOString());
    return this.#db.prepare(query).get(this.#watch, from, to).asked;
  }

  markTold(id: string): void {
    this.#db.prepare('UPDATE events SET told_at = ? WHERE id = ?').run(Date.now(), id);
  }

  wasToldWithin(ms: number): boolean {
    const query = 'SELECT 1 FROM events WHERE watch = ?1 AND told_at > ?2 - ?3 AND told_at <= ?2';
    return Boolean(this.#db.prepare(query).get(this.#watch, Date.now(), ms));
  }

  /** Whether the present silence of the source has been told of. Gives whether that changed. */
  setSilenceTold(isTold: boolean): boolean {
    const update = this.#db.prepare('UPDATE watches SET silence_told = ?1 WHERE watch = ?2 AND silence_told != ?1');
    return update.run(Number(isTold), this.#watch).changes > 0;
  }

  /** It takes the place of an unsent delivery of the same item. */
  enqueue(target: string, item: string, file?: string): void {
    const values = [this.#watch, target, item, file ?? null];
    this.#db.prepare('DELETE FROM outbox WHERE watch = ? AND target = ? AND item = ? AND file IS ?').run(...values);
    this.#db.prepare('INSERT INTO outbox (watch, target, item, file) VALUES (?, ?, ?, ?)').run(...values);
  }

  dueDeliveries(target: string, limit: number): Delivery[] {
    const query = `SELECT seq, item, file, tries FROM outbox
      WHERE watch = :watch AND target = :target AND ${IS_DUE} ORDER BY seq LIMIT :limit`;
    return this.#db.prepare(query).all({ watch: this.#watch, target, now: Date.now(), limit });
  }

  postpone({ seq }: Delivery, dueAt: number): void {
    this.#db.prepare('UPDATE outbox SET tries = tries + 1, due_at = ? WHERE seq = ?').run(dueAt, seq);
  }

  /** For a start, which may have mended what failed. */
  makeAllDue(): void {
    this.#db.prepare('UPDATE outbox SET due_at = 0 WHERE watch = ?').run(this.#watch);
    this.#db.prepare('UPDATE events SET due_at = 0 WHERE watch = ? AND due_at IS NOT NULL').run(this.#watch);
  }

  dequeue({ seq }: Delivery): void {
    this.#db.prepare('DELETE FROM outbox WHERE seq = ?').run(seq);
  }
}
