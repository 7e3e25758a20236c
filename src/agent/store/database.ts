// conversations.db: its tables, and opening it.
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { MurError, messageOf } from '../../base/errors.ts';

export type Database = DatabaseSyncInstance;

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
];

/** With `auto_vacuum` and `secure_delete`, what is forgotten leaves the file, and the file shrinks. */
const SETTINGS = `PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`;

export function openDatabase(path: string): Database {
  try {
    const db = new DatabaseSync(path, { timeout: 5000 });
    const version = (): number => (db.prepare('PRAGMA user_version').get() as { user_version: number }).user_version;
    if (version() > MIGRATIONS.length) {
      const cause = `${path} was written by a newer mur (format ${version()}).`;
      throw new MurError('bad-config', cause, 'Upgrade mur to open it.');
    }
    db.exec(SETTINGS);
    if (version() === MIGRATIONS.length) return db;
    inTransaction(db, () => {
      for (const migration of MIGRATIONS.slice(version())) db.exec(migration);
      db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
    return db;
  } catch (error) {
    if (error instanceof MurError) throw error;
    const remedy = 'Check its permissions and the free disk space. If it is damaged, move it away to start afresh.';
    throw new MurError('bad-config', `Cannot open ${path}: ${messageOf(error)}.`, remedy);
  }
}

/** No other process writes while `work` runs. */
export function inTransaction<Result>(db: Database, work: () => Result): Result {
  db.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    if (db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}
