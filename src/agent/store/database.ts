// conversations.db: its tables, and opening it.
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { MurError, messageOf } from '../../base/errors.ts';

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
   CREATE INDEX turns_by_context ON turns (context_id, seq, state);
   CREATE INDEX turns_by_time ON turns (updated_at);
   CREATE INDEX unfinished_turns ON turns (state) WHERE state = 'working';

   -- Which turn needs which file of the pictures folder.
   CREATE TABLE uses (
     turn_id TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
     sha256  TEXT NOT NULL,
     bytes   INTEGER NOT NULL,
     PRIMARY KEY (turn_id, sha256)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX uses_by_picture ON uses (sha256);

   -- The size of that folder, kept up so that no turn has to add it all up.
   CREATE TABLE totals (picture_bytes INTEGER NOT NULL) STRICT;
   INSERT INTO totals VALUES (0);
   CREATE TRIGGER first_use BEFORE INSERT ON uses WHEN NOT EXISTS (SELECT 1 FROM uses WHERE sha256 = NEW.sha256)
     BEGIN UPDATE totals SET picture_bytes = picture_bytes + NEW.bytes; END;
   CREATE TRIGGER last_use AFTER DELETE ON uses WHEN NOT EXISTS (SELECT 1 FROM uses WHERE sha256 = OLD.sha256)
     BEGIN UPDATE totals SET picture_bytes = picture_bytes - OLD.bytes; END;`,
  // The tables stay. Records change (record-format.ts), and an earlier mur must not misread them.
  '',
];

/** With `auto_vacuum` and `secure_delete`, what is forgotten leaves the file, and the file shrinks. */
const SETTINGS = `PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`;

export class Database {
  /** The file was missing or empty, and this process gave it its tables. */
  isNew = false;
  readonly #db: DatabaseSyncInstance;
  /** A statement holds the file open until it is collected, so each is made once. */
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(path: string) {
    try {
      this.#db = new DatabaseSync(path, { timeout: 5000 });
      this.#migrate(path);
    } catch (error) {
      if (error instanceof MurError) throw error;
      const remedy = 'Check its permissions and the free disk space. If it is damaged, move it away to start afresh.';
      throw new MurError('bad-config', `Cannot open ${path}: ${messageOf(error)}.`, remedy);
    }
  }

  prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** No other process writes while `work` runs. */
  inTransaction<Result>(work: () => Result): Result {
    this.#db.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.#db.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.#db.isTransaction) this.#db.exec('ROLLBACK');
      throw error;
    }
  }

  /** Empties the write-ahead log into the file, which then holds all, and nothing that was deleted. */
  checkpoint(): void {
    this.#db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  #migrate(path: string): void {
    const version = (): number => this.prepare('PRAGMA user_version').all()[0].user_version;
    if (version() > MIGRATIONS.length) {
      const cause = `${path} was written by a newer mur (format ${version()}).`;
      throw new MurError('bad-config', cause, 'Upgrade mur to open it.');
    }
    this.#db.exec(SETTINGS);
    if (version() === MIGRATIONS.length) return;
    this.inTransaction(() => {
      this.isNew = version() === 0;
      for (const migration of MIGRATIONS.slice(version())) this.#db.exec(migration);
      this.#db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
}
