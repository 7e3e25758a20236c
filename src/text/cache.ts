// What has been read, by the hash of the file. It can all be read again, so a fault here costs only time.
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Database, isDamage } from '../base/database.ts';
import { homePath, makePrivateFolder } from '../base/home.ts';
import type { OnProgress } from '../base/progress.ts';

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
  `-- A page may be of a file inside the document. 'page' now counts them all, and 'number' is the page in its own file.
   ALTER TABLE pages ADD COLUMN inner_path TEXT;
   ALTER TABLE pages ADD COLUMN number INTEGER;
   -- The index lacks QR and bar codes, so it is built again.
   DELETE FROM documents;
   DELETE FROM pages;
   -- Office files, mail, ZIPs and text were noted as not searched.
   DELETE FROM files WHERE sha256 IS NULL;`,
];

/** The files that were read first: one from the OCR cache, one from the index. */
const OLDEST = `SELECT sha256 FROM prints WHERE rowid = (SELECT min(rowid) FROM prints)
  UNION SELECT sha256 FROM pages WHERE rowid = (SELECT min(rowid) FROM pages)`;

class TextCache {
  #opened?: { path: string; db: Database; inode?: number };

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
    this.write((db) => db.prepare('REPLACE INTO prints VALUES (?, ?, ?)').run(sha256, part, JSON.stringify(result)));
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

  /** Gives whether it worked. Past the limit, what was read first is deleted. */
  write(change: (db: Database) => void): boolean {
    const written = this.read((db) => {
      db.inTransaction(() => change(db));
      while (db.bytes > MAX_BYTES) {
        const oldest = db.prepare(OLDEST).all();
        if (!oldest.length) break;
        db.inTransaction(() =>
          remove(
            db,
            oldest.map(({ sha256 }) => sha256),
          ),
        );
      }
      return true;
    });
    return written ?? false;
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
  for (const table of ['prints', 'documents', 'pages', 'files']) {
    for (const sha256 of hashes) db.prepare(`DELETE FROM ${table} WHERE sha256 = ?`).run(sha256);
  }
}

export const textCache: TextCache = new TextCache();
