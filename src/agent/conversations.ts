// An agent's turns, in SQLite. A conversation is the turns that share a context id.
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { MurError } from '../base/errors.ts';
import type { TurnRecord } from './turn/types.ts';

/** Each takes the file from the version of its index to the next. Released ones are never edited. */
const MIGRATIONS = [
  `CREATE TABLE turns (
     seq        INTEGER PRIMARY KEY,
     id         TEXT NOT NULL UNIQUE,
     context_id TEXT NOT NULL,
     state      TEXT NOT NULL,
     updated_at TEXT NOT NULL,
     asked      TEXT NOT NULL,
     record     TEXT
   ) STRICT;
   CREATE INDEX turns_by_context ON turns (context_id, seq);
   CREATE INDEX turns_by_time ON turns (updated_at);
   CREATE INDEX unfinished_turns ON turns (state) WHERE state = 'working';`,
];

export type TurnState = 'working' | 'completed' | 'failed' | 'canceled';

/** The user's message without its bytes. */
export interface Asked {
  messageId: string;
  parts: ({ text: string } | { filename: string })[];
}

export interface StoredTurn {
  id: string;
  contextId: string;
  state: TurnState;
  /** ISO 8601. */
  updatedAt: string;
  asked: Asked;
  /** Absent while it is working. */
  record?: TurnRecord;
}

export interface TurnFilter {
  contextId?: string;
  state?: string;
  since?: string;
}

type Row = Omit<StoredTurn, 'asked' | 'record'> & { asked: string; record: string | null };

const COLUMNS = 'id, context_id AS contextId, state, updated_at AS updatedAt, asked, record';
const MATCHES = `(:contextId IS NULL OR context_id = :contextId)
  AND (:state IS NULL OR state = :state) AND (:since IS NULL OR updated_at >= :since)`;

export class Conversations {
  readonly #db: DatabaseSyncInstance;

  constructor(path: string) {
    this.#db = new DatabaseSync(path, { timeout: 5000 });
    const { user_version: version } = this.#db.prepare('PRAGMA user_version').get() as { user_version: number };
    if (version > MIGRATIONS.length) {
      throw new MurError(
        'bad-config',
        `${path} was written by a newer mur (format ${version}).`,
        'Upgrade mur to open it.',
      );
    }
    this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    for (const [from, migration] of MIGRATIONS.entries()) {
      if (from >= version) this.#db.exec(`BEGIN; ${migration}; PRAGMA user_version = ${from + 1}; COMMIT`);
    }
  }

  save({ id, contextId, state, updatedAt, asked, record }: StoredTurn): void {
    this.#db
      .prepare(
        `INSERT INTO turns (id, context_id, state, updated_at, asked, record) VALUES (?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET state = excluded.state, updated_at = excluded.updated_at, record = excluded.record`,
      )
      .run(id, contextId, state, updatedAt, JSON.stringify(asked), record ? JSON.stringify(record) : null);
  }

  get(id: string): StoredTurn | undefined {
    return this.#select('id = ?', id)[0];
  }

  /** What a model may be reminded of. */
  history(contextId: string): TurnRecord[] {
    return this.#select("context_id = ? AND state = 'completed' ORDER BY seq", contextId).flatMap(
      ({ record }) => record ?? [],
    );
  }

  unfinished(): StoredTurn[] {
    return this.#select("state = 'working'");
  }

  /** The newest first. */
  list(filter: TurnFilter, offset: number, limit: number): { turns: StoredTurn[]; total: number } {
    const wanted = { contextId: filter.contextId ?? null, state: filter.state ?? null, since: filter.since ?? null };
    const { total } = this.#db.prepare(`SELECT count(*) AS total FROM turns WHERE ${MATCHES}`).get(wanted) as {
      total: number;
    };
    const turns = this.#select(`${MATCHES} ORDER BY updated_at DESC, seq DESC LIMIT :limit OFFSET :offset`, {
      ...wanted,
      limit,
      offset,
    });
    return { turns, total };
  }

  close(): void {
    this.#db.close();
  }

  #select(where: string, ...values: (string | Record<string, string | number | null>)[]): StoredTurn[] {
    const rows = this.#db.prepare(`SELECT ${COLUMNS} FROM turns WHERE ${where}`).all(...values) as Row[];
    return rows.map((row) => ({
      ...row,
      asked: JSON.parse(row.asked),
      record: row.record ? JSON.parse(row.record) : undefined,
    }));
  }
}
