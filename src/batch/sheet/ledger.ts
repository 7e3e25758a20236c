// What a sheet cannot say of itself: its question, the content that each row came from, and what we wrote there.
// The ledger lies in a hidden folder beside the sheet, so that the two move together.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Database } from '../../base/database.ts';
import { MurError } from '../../base/errors.ts';
import { makePrivateFolder } from '../../base/home.ts';
import { type Lock, tryLock } from '../../base/lock.ts';
import type { FileIdentity } from '../../files/identity.ts';
import type { RawResult } from '../../look/raw-result.ts';
import { upgradeNotice } from '../../turn/report/stored-notice.ts';
import type { Row, Titles } from '../formats/format.ts';

const MIGRATIONS = [
  `CREATE TABLE asking (id INTEGER PRIMARY KEY CHECK (id = 1), question TEXT NOT NULL, terms TEXT NOT NULL) STRICT;
   CREATE TABLE entries (
     name     TEXT PRIMARY KEY,
     path     TEXT NOT NULL,
     sha256   TEXT,
     version  TEXT,
     answered INTEGER NOT NULL,
     settled  INTEGER NOT NULL,
     result   TEXT NOT NULL,
     row      TEXT NOT NULL,
     before   TEXT
   ) STRICT;
   CREATE INDEX entries_by_path ON entries (path);
   CREATE INDEX entries_by_content ON entries (sha256);`,
  'CREATE TABLE place (id INTEGER PRIMARY KEY CHECK (id = 1), folder TEXT NOT NULL) STRICT;',
  `CREATE TABLE worksheets (given TEXT PRIMARY KEY, title TEXT NOT NULL) STRICT;
   CREATE TABLE adopted (name TEXT PRIMARY KEY, sha256 TEXT NOT NULL) STRICT;`,
  '-- From here on, results hold typed notices. `resultOf` upgrades earlier ones.',
];
const BRIEF = 'SELECT name, path, sha256, version, answered FROM entries';

/** A file that has a row. */
export interface Entry extends FileIdentity {
  /** The file's cell in the column `file`. */
  name: string;
  /** Relative to the sheet's folder. */
  path: string;
  answered: boolean;
}

/** What we have for a row, and what we wrote there before. Where the sheet differs from that, a person has typed. */
export interface Change {
  name: string;
  row: Row;
  before?: Row & {
    /** The row was about a file that has been replaced since. */
    isOutdated?: boolean;
    /** The built-in model had declined some of it. */
    wasDeclined?: boolean;
    /** The row is an adopted one, so we do not know which of its values we wrote. */
    isUnrecorded?: boolean;
  };
}

export interface SheetTerms {
  question: string;
  /** All else that an answer depends on. */
  terms: string;
}

export class Ledger {
  readonly #db: Database;
  readonly #lock: Lock;

  static folderOf(sheet: string): string {
    return join(dirname(sheet), `.${basename(sheet)}.mur`);
  }

  constructor(sheet: string) {
    const folder = Ledger.folderOf(sheet);
    makePrivateFolder(folder);
    const lock = tryLock(join(folder, 'lock'));
    if (!lock) {
      throw new MurError('usage', `Another run is writing ${sheet}.`, 'Wait until it ends, or give another --out.');
    }
    this.#lock = lock;
    this.#db = new Database(join(folder, 'ledger.db'), MIGRATIONS);
  }

  get question(): SheetTerms | undefined {
    return this.#db.prepare('SELECT question, terms FROM asking').get();
  }

  set question({ question, terms }: SheetTerms) {
    this.#db.prepare('REPLACE INTO asking VALUES (1, ?, ?)').run(question, terms);
  }

  /** The worksheets' titles at the last run. They tell our worksheets from copies that are made later. */
  get titles(): Titles {
    const rows = this.#db.prepare('SELECT given, title FROM worksheets').all();
    return Object.fromEntries(rows.map(({ given, title }) => [given, title]));
  }

  set titles(titles: Titles) {
    for (const pair of Object.entries(titles)) this.#db.prepare('REPLACE INTO worksheets VALUES (?, ?)').run(...pair);
  }

  /** For a row that has an answer but no entry: its file's content when we first met the row. */
  adopted(name: string): FileIdentity | undefined {
    return this.#db.prepare('SELECT sha256 FROM adopted WHERE name = ?').get(name);
  }

  adopt(rows: { name: string; sha256: string }[]): void {
    this.#db.inTransaction(() => {
      for (const { name, sha256 } of rows) this.#db.prepare('REPLACE INTO adopted VALUES (?, ?)').run(name, sha256);
    });
  }

  all(): Entry[] {
    return this.#db.prepare(BRIEF).all().map(entryOf);
  }

  where(column: 'name' | 'path' | 'sha256', value: string): Entry[] {
    return this.#db.prepare(`${BRIEF} WHERE ${column} = ?`).all(value).map(entryOf);
  }

  resultOf(name: string): RawResult {
    const stored = JSON.parse(this.#db.prepare('SELECT result FROM entries WHERE name = ?').get(name).result);
    return stored.notices ? { ...stored, notices: stored.notices.map(upgradeNotice) } : stored;
  }

  changeOf(name: string): Change {
    const { row, before } = this.#db.prepare('SELECT row, before FROM entries WHERE name = ?').get(name);
    return { name, row: JSON.parse(row), before: JSON.parse(before) ?? undefined };
  }

  /** The rows that the sheet may still lack: those of this run, or of one that was killed. */
  unsettled(): string[] {
    const entries = this.#db.prepare('SELECT name FROM entries WHERE NOT settled').all();
    return entries.map(({ name }) => name);
  }

  /** `replaces` is the name under which the row stood so far. */
  record(
    { name, path, sha256, version }: Omit<Entry, 'answered'>,
    result: RawResult,
    change: Change,
    replaces = name,
  ): void {
    const json = [result, change.row, change.before ?? null].map((value) => JSON.stringify(value));
    this.#db.inTransaction(() => {
      this.#db.prepare('DELETE FROM entries WHERE name = ?').run(replaces);
      this.#db.prepare('DELETE FROM adopted WHERE name = ?').run(name);
      this.#db
        .prepare('REPLACE INTO entries VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?)')
        .run(name, path, sha256 ?? null, version ?? null, result.error ? 0 : 1, ...json);
    });
  }

  relocate(name: string, path: string, version: string | null = null): void {
    this.#db.prepare('UPDATE entries SET path = ?, version = ? WHERE name = ?').run(path, version, name);
  }

  /** Notes the sheet's folder. Where the sheet has moved and left files behind, their paths now lead back to them. */
  placeIn(folder: string): void {
    const former: string | undefined = this.#db.prepare('SELECT folder FROM place').get()?.folder;
    if (former === folder) return;
    this.#db.inTransaction(() => {
      this.#db.prepare('REPLACE INTO place VALUES (1, ?)').run(folder);
      if (former === undefined) return;
      for (const { name, path, version } of this.all()) {
        const isLeftBehind = !existsSync(resolve(folder, path)) && existsSync(resolve(former, path));
        if (isLeftBehind) this.relocate(name, relative(folder, resolve(former, path)), version);
      }
    });
  }

  unsettle(name: string): void {
    this.#db.prepare('UPDATE entries SET settled = 0 WHERE name = ?').run(name);
  }

  /** The sheet has all rows now. `amended` are those that went into it with a remark added. */
  settle(amended: Change[]): void {
    this.#db.inTransaction(() => {
      for (const { name, row } of amended) {
        this.#db.prepare('UPDATE entries SET row = ? WHERE name = ?').run(JSON.stringify(row), name);
      }
      this.#db.prepare('UPDATE entries SET settled = 1 WHERE NOT settled').run();
    });
  }

  forget(names: string[]): void {
    this.#db.inTransaction(() => {
      for (const name of names) this.#db.prepare('DELETE FROM entries WHERE name = ?').run(name);
    });
  }

  close(): void {
    this.#db.checkpoint();
    this.#lock.release();
  }
}

function entryOf(stored: Omit<Entry, 'answered'> & { answered: number }): Entry {
  return { ...stored, answered: stored.answered === 1 };
}
