// Deletes turns, and the pictures and cached text that no other turn uses. It is safe beside a running agent.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from '../../base/database.ts';
import { textCache } from '../../text/cache.ts';
import { LOST } from './lost.ts';

const DAY_MS = 86_400_000;

export interface Retention {
  days?: number;
  max_bytes?: number;
}

/** For a camera's events, as far as the profile's `retention` is silent. */
export const CAMERA_RETENTION = { days: 30, max_bytes: 2e9 };

const DELETED = 'The events of this time have been deleted.';
const OF_CAMERAS = "FROM events WHERE source = 'camera'";

/** Each conversation that has no turn running, as its last turn. */
const AT_REST = `SELECT context_id FROM turns AS last
  WHERE NOT EXISTS (SELECT 1 FROM turns WHERE context_id = last.context_id AND seq > last.seq)
    AND context_id NOT IN (SELECT context_id FROM turns WHERE state = 'working')`;
const NEWEST = `(SELECT seq FROM turns WHERE state != 'working' AND id != '${LOST}'
  ORDER BY updated_at DESC, seq DESC LIMIT 1)`;

export class Cleanup {
  readonly #db: Database;
  readonly #pictures: string;

  constructor(db: Database, picturesFolder: string) {
    this.#db = db;
    this.#pictures = picturesFolder;
  }

  conversation(contextId: string): void {
    this.#delete('context_id = ?', contextId);
    this.#db.checkpoint();
  }

  /** Deletes a row's turns, except the turn `keptId`. */
  turnsOfRow(rowId: string, keptId = ''): void {
    this.#delete('row_id = ? AND id != ?', rowId, keptId);
    this.#db.checkpoint();
  }

  /** For an agent whose folder is about to be deleted. */
  allText(): void {
    const rows = this.#db.prepare('SELECT sha256 FROM uses UNION SELECT sha256 FROM reads').all();
    textCache.forget(rows.map(({ sha256 }) => sha256));
  }

  /** Gives how many conversations went. */
  olderThan(ageMs: number, now: number = Date.now()): number {
    const cutoff = new Date(Math.max(0, now - ageMs)).toISOString();
    const gone = this.#expire(`context_id IN (${AT_REST} AND updated_at < ?)`, cutoff);
    if (gone) this.#db.checkpoint();
    return gone;
  }

  /** Gives how many conversations went, or lost their first turns. */
  beyond({ days, max_bytes = Number.POSITIVE_INFINITY }: Retention, now: number = Date.now()): number {
    let gone = days === undefined ? 0 : this.olderThan(days * DAY_MS, now);
    const oldest = `context_id = (${AT_REST} AND context_id IS NOT (SELECT context_id FROM turns WHERE seq = ${NEWEST})
      ORDER BY updated_at LIMIT 1)`;
    while (this.#bytes() > max_bytes && this.#expire(oldest)) gone++;

    // A camera may talk in one conversation for ever. That loses its first turns, but never its last.
    const first = `seq = (SELECT min(seq) FROM turns WHERE state != 'working' AND seq != ${NEWEST})`;
    let cut = 0;
    while (this.#bytes() > max_bytes && this.#expire(first)) cut = 1;
    return gone + cut;
  }

  /** Gives how many went. */
  cameraEvents(
    { days = CAMERA_RETENTION.days, max_bytes = CAMERA_RETENTION.max_bytes }: Retention,
    now: number,
  ): number {
    const db = this.#db;
    const { oldest } = db.prepare(`SELECT min(at) AS oldest ${OF_CAMERAS}`).get();
    if (!oldest) return 0;
    const newestFirst = `SELECT at, sum((SELECT sum(bytes) FROM uses WHERE turn_id = id)) OVER (ORDER BY at DESC) AS filled`;
    const overflow = db.prepare(`SELECT max(at) AS at FROM (${newestFirst} ${OF_CAMERAS}) WHERE filled > ?`);
    const bySize = (this.#bytes() > max_bytes && Date.parse(overflow.get(max_bytes).at)) || 0;
    const cutoff = new Date(Math.max(bySize, now - days * DAY_MS)).toISOString();
    return oldest > cutoff
      ? 0
      : this.#expire(`state != 'working' AND id IN (SELECT id ${OF_CAMERAS} AND at <= ?)`, cutoff);
  }

  /** Each watch gets one gap, from its start to the last event that went, so that no deleted time passes for quiet. */
  #expire(where: string, ...values: string[]): number {
    this.#db
      .prepare(
        `INSERT INTO gaps SELECT 'deleted-' || watch, watch, ifnull(since, min(at)), max(at), 'deleted', '${DELETED}'
         FROM events LEFT JOIN watches USING (watch)
         WHERE source != 'post' AND id IN (SELECT id FROM turns WHERE ${where}) GROUP BY watch
         ON CONFLICT (id) DO UPDATE SET until = max(until, excluded.until)`,
      )
      .run(...values);
    return this.#delete(where, ...values);
  }

  /** The files go before the transaction ends, so a turn that claims one either keeps it or writes it anew. */
  #delete(where: string, ...values: string[]): number {
    const db = this.#db;
    return db.inTransaction(() => {
      const hashesIn = (table: string): string[] =>
        db
          .prepare(`SELECT DISTINCT sha256 FROM ${table} WHERE turn_id IN (SELECT id FROM turns WHERE ${where})`)
          .all(...values)
          .map(({ sha256 }) => sha256);
      const [used, read] = [hashesIn('uses'), hashesIn('reads')];
      const rows = db.prepare(`DELETE FROM turns WHERE ${where} RETURNING context_id`).all(...values);
      const isUsed = db.prepare('SELECT 1 FROM uses WHERE sha256 = ?');
      const isRead = db.prepare('SELECT 1 FROM reads WHERE sha256 = ?');
      const unused = used.filter((sha256) => !isUsed.get(sha256));
      textCache.forget([...used, ...read].filter((sha256) => !isUsed.get(sha256) && !isRead.get(sha256)));
      for (const sha256 of unused) rmSync(join(this.#pictures, sha256), { force: true });
      return new Set(rows.map((row) => row.context_id)).size;
    });
  }

  #bytes(): number {
    return this.#db.bytes + this.#db.prepare('SELECT picture_bytes FROM totals').get().picture_bytes;
  }
}
