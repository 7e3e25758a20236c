// What has been read, by the hash of the file. It can all be read again, so a fault here costs only time.

import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Database, isDamage } from '../base/database.ts';
import { homePath, makePrivateFolder } from '../base/home.ts';
import type { OnProgress } from '../base/progress.ts';
import { activeMasker } from '../media/masker.ts';

const FILE = 'text.db';
/** An empty file, which is there until the user has been told. */
const RENEWED = 'text.db-renewed';
const MAX_BYTES = 256 * 2 ** 20;

const MIGRATIONS = [
  `-- What the reader made of a part of a page.
   CREATE TABLE prints (sha256 TEXT NOT NULL, part TEXT NOT NULL, json TEXT NOT NULL, UNIQUE (sha256, part)) STRICT;

   -- The index of search/. A document is there once all its pages are. 'by' is the weakest reader that it took.
   CREATE TABLE documents (sha256 TEXT NOT NULL UNIQUE, by TEXT NOT NULL) STRICT;
   CREATE TABLE pages (
     sha256  TEXT NOT NULL,
     page    INTEGER NOT NULL,
     compact TEXT NOT NULL,
     lines   TEXT NOT NULL,
     UNIQUE (sha256, page)
   ) STRICT;
   -- A file that is no picture has no hash.
   CREATE TABLE files (path TEXT PRIMARY KEY, version TEXT NOT NULL, sha256 TEXT) STRICT, WITHOUT ROWID;
   CREATE INDEX files_by_content ON files (sha256);`,
  `-- The time of a video's frame.
   ALTER TABLE pages ADD COLUMN at REAL;
   -- Videos were noted as no pictures.
   DELETE FROM files WHERE sha256 IS NULL;`,
  `-- Text is read and folded in another way. The index is built again, from the files' own text and from the prints.
   DELETE FROM documents;
   DELETE FROM pages;`,
  `-- The index is built again, with Office files, mail, ZIPs, text files and codes, which it lacked.
   DELETE FROM files WHERE sha256 IS NULL;
   DROP TABLE documents;
   -- 'fault' and 'loss' say what could not be read of it, and 'ocr' the model and languages that failed on it.
   CREATE TABLE documents (
     sha256 TEXT PRIMARY KEY, by TEXT NOT NULL, fault TEXT, loss TEXT, ocr TEXT
   ) STRICT, WITHOUT ROWID;
   DROP TABLE pages;
   -- 'page' counts the pages of a document and then those of the files inside it; 0 is a picture's description.
   -- 'number' is the page in its own file. 'digest' is that of its text, and names its vectors.
   CREATE TABLE pages (
     id         INTEGER PRIMARY KEY,
     sha256     TEXT NOT NULL,
     page       INTEGER NOT NULL,
     digest     TEXT NOT NULL,
     inner_path TEXT,
     number     INTEGER NOT NULL,
     at         REAL,
     is_drawn   INTEGER NOT NULL,
     compact    TEXT NOT NULL,
     terms      TEXT NOT NULL,
     lines      TEXT NOT NULL
   ) STRICT;
   CREATE INDEX pages_by_content ON pages (sha256, page, digest);

   -- Trigrams find any run of letters, and terms rank pages. Without secure-delete, both would keep deleted words.
   CREATE VIRTUAL TABLE page_trigrams USING fts5 (
     compact, content = pages, content_rowid = id, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
   );
   CREATE VIRTUAL TABLE page_terms USING fts5 (terms, content = pages, content_rowid = id, tokenize = ascii);
   INSERT INTO page_trigrams (page_trigrams, rank) VALUES ('secure-delete', 1);
   INSERT INTO page_terms (page_terms, rank) VALUES ('secure-delete', 1);
   CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN
     INSERT INTO page_trigrams (rowid, compact) VALUES (new.id, new.compact);
     INSERT INTO page_terms (rowid, terms) VALUES (new.id, new.terms);
   END;
   CREATE TRIGGER page_deleted AFTER DELETE ON pages BEGIN
     INSERT INTO page_trigrams (page_trigrams, rowid, compact) VALUES ('delete', old.id, old.compact);
     INSERT INTO page_terms (page_terms, rowid, terms) VALUES ('delete', old.id, old.terms);
   END;

   -- The vectors of a text's passages, end to end.
   CREATE TABLE vectors (sha256 TEXT NOT NULL, digest TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (sha256, digest)) STRICT;`,
];

/** The tables that hold what was read. */
const BULK = ['prints', 'pages', 'vectors'];

type Hashes = ReadonlySet<string> | ReadonlyMap<string, unknown>;

export class TextCache {
  readonly #maxBytes: number;
  #opened?: { path: string; db: Database; inode?: number };
  /** For each running search, the hashes of its files. */
  readonly #held = new Set<Hashes[]>();
  /** Nothing could be deleted to make room, and nothing can until a search ends. */
  #isAllHeld = false;

  constructor(maxBytes: number = MAX_BYTES) {
    this.#maxBytes = maxBytes;
  }

  get exists(): boolean {
    return existsSync(homePath(FILE));
  }

  /** What OCR, or the scan for codes, gave for a part of a page. */
  part<Result>(sha256: string, part: string): Result | undefined {
    return this.read((db) => {
      const row = db.prepare('SELECT json FROM prints WHERE sha256 = ? AND part = ?').get(sha256, part);
      return row && JSON.parse(row.json);
    });
  }

  keepPart(sha256: string, part: string, result: unknown): void {
    this.add((db) => db.prepare('REPLACE INTO prints VALUES (?, ?, ?)').run(sha256, part, JSON.stringify(result)));
  }

  /** Throws when it cannot, since the user counts on the text being gone. */
  forget(hashes: string[]): void {
    if (!hashes.length || !this.exists) return;
    this.#use((db) => {
      db.inTransaction(() => remove(db, hashes));
      db.checkpoint();
    });
  }

  /** The files are deleted and not emptied, so this works whatever state they are in. */
  clear(): void {
    this.#close();
    for (const suffix of ['-wal', '-shm', '']) rmSync(homePath(FILE + suffix), { force: true });
  }

  /** Says that a damaged cache was made anew, once, whichever process did that. */
  takeNotice(): string | undefined {
    if (!existsSync(homePath(RENEWED))) return undefined;
    try {
      rmSync(homePath(RENEWED));
    } catch {
      return undefined;
    }
    return `${homePath(FILE)} was damaged, and has been made anew. It held only text that can be read again.`;
  }

  tellNotice(onProgress?: OnProgress): void {
    const text = onProgress && this.takeNotice();
    if (text) onProgress({ type: 'notice', text });
  }

  /** Gives `undefined` on a fault. */
  read<Result>(use: (db: Database) => Result): Result | undefined {
    try {
      return this.#use(use);
    } catch {
      return undefined;
    }
  }

  /** Gives whether it worked. */
  write(change: (db: Database) => void): boolean {
    const written = this.read((db) => {
      db.inTransaction(() => change(db));
      return true;
    });
    return written ?? false;
  }

  /** The same for a change that takes room. Past the limit, what was read first is deleted, unless it is held. */
  add(change: (db: Database) => void): boolean {
    // Text that is read for masking may hold a secret that was missed, or lack what other readers need.
    if (activeMasker()) return false;
    return Boolean(this.read((db) => this.#makeRoom(db))) && this.write(change);
  }

  /**
   * Keeps these files, and those that join them, until the function that it gives is called. Otherwise a search of
   * more than fits would push out its own first files, and every later search would read them all again.
   */
  hold(...hashes: Hashes[]): () => void {
    this.#held.add(hashes);
    return () => {
      this.#held.delete(hashes);
      this.#isAllHeld = false;
    };
  }

  #makeRoom(db: Database): boolean {
    while (db.bytes > this.#maxBytes) {
      if (this.#isAllHeld) return false;
      const held = JSON.stringify([...this.#held].flat().flatMap((hashes) => [...hashes.keys()]));
      const oldest = BULK.flatMap((table) => {
        const sql = `SELECT sha256 FROM ${table} WHERE sha256 NOT IN (SELECT value FROM json_each(?)) ORDER BY rowid`;
        return db.prepare(`${sql} LIMIT 1`).get(held)?.sha256 ?? [];
      });
      this.#isAllHeld = !oldest.length;
      db.inTransaction(() => remove(db, oldest));
    }
    return true;
  }

  #use<Result>(use: (db: Database) => Result): Result {
    try {
      return use(this.#open());
    } catch (error) {
      // SQLite does not notice damage inside a value.
      if (!isDamage(error) && !(error instanceof SyntaxError)) throw error;
      this.clear();
      writeFileSync(homePath(RENEWED), '', { mode: 0o600 });
      return use(this.#open());
    }
  }

  /** Another process may have deleted or replaced the file since the last call. */
  #open(): Database {
    const path = homePath(FILE);
    const inode = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
    if (this.#opened?.path !== path || this.#opened.inode !== inode()) {
      this.#close();
      makePrivateFolder(homePath());
      this.#opened = { path, db: new Database(path, MIGRATIONS), inode: inode() };
    }
    return this.#opened.db;
  }

  #close(): void {
    const db = this.#opened?.db;
    this.#opened = undefined;
    db?.close();
  }
}

function remove(db: Database, hashes: string[]): void {
  for (const table of [...BULK, 'documents', 'files']) {
    for (const sha256 of hashes) db.prepare(`DELETE FROM ${table} WHERE sha256 = ?`).run(sha256);
  }
}

export const textCache: TextCache = new TextCache();
