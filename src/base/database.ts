// A SQLite file that several processes share, with a version and migrations.
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { MurError, messageOf } from './errors.ts';

/** With `auto_vacuum` and `secure_delete`, what is forgotten leaves the file, and the file shrinks. */
const SETTINGS = `PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`;

/** SQLite's binding gives its errors no code of their own, so this goes by SQLite's words. */
export function isDamage(error: unknown): boolean {
  const cause = error instanceof MurError ? error.cause : error;
  return /not a database|malformed|unsupported file format|no such (table|column)/.test(messageOf(cause));
}

/** SQL, or a function for what SQL says badly. */
export type Migration = string | ((db: Database) => void);

export class Database {
  /** The file was missing or empty, and this process gave it its tables. */
  isNew = false;
  readonly #db: DatabaseSyncInstance;
  /** A statement holds the file open until it is collected, so each is made once. */
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** Each migration takes the file from the version of its index to the next. */
  constructor(path: string, migrations: Migration[]) {
    try {
      this.#db = new DatabaseSync(path, { timeout: 5000 });
      this.#migrate(path, migrations);
    } catch (error) {
      if (error instanceof MurError) throw error;
      const remedy = 'Check its permissions and the free disk space. If it is damaged, move it away to start afresh.';
      throw new MurError('bad-config', `Cannot open ${path}: ${messageOf(error)}.`, remedy, { cause: error });
    }
  }

  get bytes(): number {
    return this.prepare('SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size').get().bytes;
  }

  prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Runs statements that take no values. */
  exec(sql: string): void {
    this.#db.exec(sql);
  }

  /** Makes a function known to queries. */
  define(name: string, body: (...values: string[]) => number): void {
    this.#db.function(name, { deterministic: true }, body);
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

  close(): void {
    this.#db.close();
  }

  #migrate(path: string, migrations: Migration[]): void {
    const version = (): number => this.prepare('PRAGMA user_version').all()[0].user_version;
    if (version() > migrations.length) {
      const cause = `${path} was written by a newer mur (format ${version()}).`;
      throw new MurError('bad-config', cause, 'Upgrade mur to open it.');
    }
    // Setting this writes to the file, even when it is set already.
    if (!this.prepare('PRAGMA auto_vacuum').all()[0].auto_vacuum) this.#db.exec('PRAGMA auto_vacuum = FULL');
    this.#db.exec(SETTINGS);
    if (version() === migrations.length) return;
    this.inTransaction(() => {
      this.isNew = version() === 0;
      for (const migration of migrations.slice(version())) {
        if (typeof migration === 'string') this.#db.exec(migration);
        else migration(this);
      }
      this.#db.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }
}
