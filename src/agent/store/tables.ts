// The tables of conversations.db.

/** Released ones are never edited. */
export const MIGRATIONS: string[] = [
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
];
