// What happened when, and when nothing was watched. An event is a turn that has a row in `events`.

import { randomUUID } from 'node:crypto';
import type { Database } from '../../base/database.ts';
import { folded } from '../../text/folded.ts';
import type { Gap, TimelineEvent, TimelineItem } from '../timeline-item.ts';
import { parseRecord } from './record-format.ts';
import type { EventFacts, StoredTurn } from './turn.ts';

export interface TimelineFilter {
  watch?: string;
  since?: Date;
  until?: Date;
  /** An event must have them all. Gaps and events without an answer are always listed, since they may hide anything. */
  words?: string;
  /** Only the newest so many events, and as many gaps. */
  limit?: number;
}

/** `fault`: the source failed. `stopped`: the agent was not running. `deleted`: its events were too old. */
export type GapCause = 'fault' | 'stopped' | 'deleted';

export const NOT_RUNNING = 'The agent was not running.';
const REMOVED = 'The watch had been removed.';
/** In place of an event's words, which are in lower case. It spares a search from reading the turns. */
const UNANSWERED = 'UNANSWERED';

const EVENTS = `SELECT id, watch, at, file, context_id AS contextId, iif(state = 'working', NULL, record) AS record
  FROM events JOIN turns USING (id)`;
const GAPS = "SELECT id, 'gap' AS kind, watch, at, until, reason FROM gaps";
const OF_WATCH = '(:watch IS NULL OR watch = :watch)';

export class Timeline {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The oldest first. */
  list({ watch, since, until, words = '', limit = -1 }: TimelineFilter = {}): TimelineItem[] {
    const span = { watch: watch ?? null, since: since?.toISOString() ?? '', until: until?.toISOString() ?? 'Z', limit };
    const wanted = (folded(words).match(/\S+/g) ?? []).toSorted((a, b) => b.length - a.length);
    // The longest word rules out most events, at far less cost than the whole list.
    const events = this.#db
      .prepare(
        `${EVENTS} WHERE ${OF_WATCH} AND at BETWEEN :since AND :until AND (words = '${UNANSWERED}'
           OR instr(words, :longest) AND NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE NOT instr(words, value)))
         ORDER BY at DESC, events.rowid DESC LIMIT :limit`,
      )
      .all({ ...span, longest: wanted[0] ?? '', words: JSON.stringify(wanted) });
    const gaps = this.#db
      .prepare(
        `${GAPS} WHERE ${OF_WATCH} AND at <= :until AND ifnull(until, 'Z') >= :since ORDER BY at DESC LIMIT :limit`,
      )
      .all(span);
    return [...events.map(eventOf), ...gaps.map(gapOf)].reverse().sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }

  get(id: string): TimelineItem | undefined {
    const event = this.#db.prepare(`${EVENTS} WHERE id = ?`).get(id);
    const gap = !event && this.#db.prepare(`${GAPS} WHERE id = ?`).get(id);
    return event ? eventOf(event) : gap ? gapOf(gap) : undefined;
  }

  /** Each watch that has run, with the time of its first start. */
  beginnings(): { watch: string; since: string }[] {
    return this.#db.prepare('SELECT watch, since FROM watches ORDER BY watch').all();
  }

  /** Changes when a gap opens, closes or gets another reason. */
  get revision(): string {
    const query = 'SELECT count(*), count(until), group_concat(reason) FILTER (WHERE until IS NULL) FROM gaps';
    return Object.values(this.#db.prepare(query).get()).join();
  }

  /** Called whenever an event's turn is saved. A watch's event is due to be asked until it has been settled. */
  index({ id, state, updatedAt, record }: StoredTurn, { watch, at, source, file, key }: EventFacts): void {
    const { text, data, guess } = record ?? {};
    const answer = data === undefined ? (guess ?? text) : wordsIn(data);
    const words = state === 'completed' ? folded([file, answer].join(' ')) : UNANSWERED;
    this.#db
      .prepare(
        `INSERT INTO events (id, watch, at, source, file, key, words, due_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET words = excluded.words, file = excluded.file`,
      )
      .run(id, watch, at, source, file ?? null, key ?? null, words, source === 'post' ? null : Date.parse(updatedAt));
  }

  /** Notes that the watch worked up to `at`. */
  markWatched(watch: string, at: Date): void {
    this.#db
      .prepare(
        'INSERT INTO watches (watch, since, watched_at) VALUES (?1, ?2, ?2) ON CONFLICT DO UPDATE SET watched_at = ?2',
      )
      .run(watch, at.toISOString());
  }

  /** Ends the watch's open gap, and begins one at the same moment if there is a `next`. */
  turnOver(watch: string, at: Date, next?: { cause: GapCause; reason: string }): string | undefined {
    const [id, time] = [next && randomUUID(), at.toISOString()];
    this.#db.inTransaction(() => {
      this.#noteReturn(watch, time);
      this.#db.prepare('UPDATE gaps SET until = max(at, ?) WHERE watch = ? AND until IS NULL').run(time, watch);
      if (next)
        this.#db.prepare('INSERT INTO gaps VALUES (?, ?, ?, NULL, ?, ?)').run(id, watch, time, next.cause, next.reason);
      this.markWatched(watch, at);
    });
    return id;
  }

  setReason(gapId: string, reason: string): void {
    this.#db.prepare('UPDATE gaps SET reason = ? WHERE id = ?').run(reason, gapId);
  }

  /** For an agent that was killed: each watch has a gap from when it was last known to work. */
  noteStopped(): void {
    const unnoted = this.#db.prepare(
      `SELECT watch, watched_at AS at FROM watches
       WHERE watch NOT IN (SELECT watch FROM gaps WHERE until IS NULL AND cause = 'stopped')`,
    );
    for (const { watch, at } of unnoted.all())
      this.turnOver(watch, new Date(at), { cause: 'stopped', reason: NOT_RUNNING });
  }

  /** Ends the record of the watches that the profile no longer has. Their events and gaps stay. */
  retireAllBut(kept: string[]): void {
    for (const { watch } of this.beginnings().filter((it) => !kept.includes(it.watch))) {
      this.turnOver(watch, new Date());
      for (const table of ['watches', 'outbox']) this.#db.prepare(`DELETE FROM ${table} WHERE watch = ?`).run(watch);
    }
  }

  /** For a watch that was removed and is back. Its last gap ended when it was retired. */
  #noteReturn(watch: string, time: string): void {
    if (this.#db.prepare('SELECT 1 FROM watches WHERE watch = ?').get(watch)) return;
    const { retired } = this.#db.prepare('SELECT max(until) AS retired FROM gaps WHERE watch = ?').get(watch);
    if (!retired || retired >= time) return;
    this.#db
      .prepare("INSERT INTO gaps VALUES (?, ?, ?, ?, 'stopped', ?)")
      .run(randomUUID(), watch, retired, time, REMOVED);
  }
}

type EventRow = Pick<TimelineEvent, 'id' | 'watch' | 'at' | 'contextId'> & {
  file: string | null;
  record: string | null;
};

function eventOf({ id, watch, at, file, contextId, record }: EventRow): TimelineEvent {
  const {
    text,
    data,
    evidence,
    unsure,
    guess,
    images = [],
    error,
  } = record ? parseRecord(record) : ({} as Partial<TimelineEvent>);
  const answer = { text: text || undefined, data, evidence, unsure, guess };
  return { id, kind: 'event', watch, at, file: file ?? undefined, contextId, ...answer, images, error };
}

function gapOf(row: Omit<Gap, 'until'> & { until: string | null }): Gap {
  return { ...row, until: row.until ?? undefined };
}

/** A field's name counts only where it is true or filled in, so that "parcel" does not find `parcel: false`. */
function wordsIn(data: unknown): string {
  if (data === null || typeof data === 'boolean') return '';
  if (typeof data !== 'object') return String(data);
  const filled = Object.entries(data).filter(([, value]) => value || value === 0);
  return filled.map(([name, value]) => `${Array.isArray(data) ? '' : name} ${wordsIn(value)}`).join(' ');
}
