// The schema of conversations.db.
import type { Migration } from '../../base/database.ts';
import { deriveTables } from './derive-tables.ts';

/** A migration that has been released is never edited. */
export const MIGRATIONS: Migration[] = [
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
  `-- The files whose text a turn's tools put into text.db.
   CREATE TABLE reads (
     turn_id TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
     sha256  TEXT NOT NULL,
     PRIMARY KEY (turn_id, sha256)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX reads_by_file ON reads (sha256);`,
  (db) => {
    db.exec(
      `-- The page's tables. A row's answers are the turns that have its id.
     CREATE TABLE tables (
       id         TEXT PRIMARY KEY,
       context_id TEXT NOT NULL,
       question   TEXT NOT NULL
     ) STRICT;
     CREATE INDEX tables_by_context ON tables (context_id);

     -- A row without a table holds the corrections of a single answer.
     CREATE TABLE table_rows (
       seq         INTEGER PRIMARY KEY,
       id          TEXT NOT NULL UNIQUE,
       table_id    TEXT REFERENCES tables (id) ON DELETE CASCADE,
       name        TEXT NOT NULL,
       corrections TEXT NOT NULL DEFAULT '{}'
     ) STRICT;
     CREATE INDEX rows_by_table ON table_rows (table_id);

     ALTER TABLE turns ADD COLUMN row_id TEXT;
     CREATE INDEX turns_by_row ON turns (row_id, seq) WHERE row_id IS NOT NULL;

     -- However turns are deleted, a row goes with its last turn, and a table with its last row or its conversation.
     CREATE TRIGGER last_turn AFTER DELETE ON turns BEGIN
       DELETE FROM table_rows WHERE id = OLD.row_id AND NOT EXISTS (SELECT 1 FROM turns WHERE row_id = OLD.row_id);
       DELETE FROM tables WHERE context_id = OLD.context_id
         AND NOT EXISTS (SELECT 1 FROM turns WHERE context_id = OLD.context_id);
     END;
     CREATE TRIGGER last_row AFTER DELETE ON table_rows
       WHEN NOT EXISTS (SELECT 1 FROM table_rows WHERE table_id = OLD.table_id)
       BEGIN DELETE FROM tables WHERE id = OLD.table_id; END;`,
    );
    deriveTables(db);
  },
  `-- The turns that are on the timeline. \`words\` is for searching, and \`due_at\` is when to ask the model (again).
   CREATE TABLE events (
     id      TEXT NOT NULL UNIQUE REFERENCES turns (id) ON DELETE CASCADE,
     watch   TEXT NOT NULL,
     at      TEXT NOT NULL,
     source  TEXT NOT NULL,
     file    TEXT,
     key     TEXT,
     words   TEXT NOT NULL,
     tries   INTEGER NOT NULL DEFAULT 0,
     due_at  INTEGER,
     told_at INTEGER
   ) STRICT;
   CREATE INDEX events_by_time ON events (at);
   CREATE INDEX events_by_source ON events (source, at);
   CREATE INDEX events_by_key ON events (key) WHERE key IS NOT NULL;
   CREATE INDEX due_events ON events (watch, at) WHERE due_at IS NOT NULL;
   CREATE INDEX told_events ON events (watch, told_at) WHERE told_at IS NOT NULL;

   CREATE TABLE gaps (
     id     TEXT PRIMARY KEY,
     watch  TEXT NOT NULL,
     at     TEXT NOT NULL,
     until  TEXT,
     cause  TEXT NOT NULL,
     reason TEXT NOT NULL
   ) STRICT;
   CREATE INDEX open_gaps ON gaps (watch) WHERE until IS NULL;

   -- Up to \`watched_at\`, the gaps are known to be complete.
   CREATE TABLE watches (
     watch        TEXT PRIMARY KEY,
     since        TEXT NOT NULL,
     watched_at   TEXT NOT NULL,
     silence_told INTEGER NOT NULL DEFAULT 0
   ) STRICT;

   -- The contents and versions of files that need no event. They outlive their events.
   CREATE TABLE seen (watch TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (watch, key)) STRICT, WITHOUT ROWID;

   -- Notifications and rows that are still to be sent. \`item\` is an event or a gap.
   CREATE TABLE outbox (
     seq    INTEGER PRIMARY KEY AUTOINCREMENT,
     watch  TEXT NOT NULL,
     target TEXT NOT NULL,
     item   TEXT NOT NULL,
     file   TEXT,
     tries  INTEGER NOT NULL DEFAULT 0,
     due_at INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE INDEX outbox_by_item ON outbox (item);`,
];
