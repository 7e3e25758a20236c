// The page's tables: their questions, rows and corrections. Triggers delete them with their turns (migrations.ts).
import type { Database } from '../../base/database.ts';
import { MurError } from '../../base/errors.ts';
import type { Correction, Corrections, RowName, StoredTable, TableQuestion } from './table-format.ts';

/** A condition on a turn. One that the built-in model declined is completed, and has no values. */
export const HAS_VALUES = "state = 'completed' AND record -> 'data' IS NOT NULL";

export class Tables {
  readonly #db: Database;
  #changes = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  /** How often this process has written to them. */
  get changes(): number {
    return this.#changes;
  }

  find(id: string): StoredTable | undefined {
    const table = this.#db.prepare('SELECT context_id, question FROM tables WHERE id = ?').get(id);
    if (!table) return undefined;
    const rows = this.#db.prepare('SELECT id, name FROM table_rows WHERE table_id = ? ORDER BY seq').all(id);
    return { id, contextId: table.context_id, question: JSON.parse(table.question), rows };
  }

  get(id: string): StoredTable {
    const table = this.find(id);
    if (!table) throw new MurError('unknown-conversation', 'The table has been deleted.');
    return table;
  }

  inConversation(contextId: string): StoredTable[] {
    const ids = this.#db.prepare('SELECT id FROM tables WHERE context_id = ? ORDER BY rowid').all(contextId);
    return ids.flatMap(({ id }) => this.find(id) ?? []);
  }

  create({ id, contextId, question, rows }: StoredTable): void {
    this.#db.inTransaction(() => {
      this.#write('INSERT INTO tables VALUES (?, ?, ?)', id, contextId, JSON.stringify(question));
      this.addRows(id, rows);
    });
  }

  setQuestion(id: string, question: TableQuestion): void {
    this.#write('UPDATE tables SET question = ? WHERE id = ?', JSON.stringify(question), id);
  }

  addRows(tableId: string, rows: RowName[]): void {
    const insert = `INSERT INTO table_rows (id, table_id, name)
      SELECT value ->> 'id', ?, value ->> 'name' FROM json_each(?) ORDER BY key`;
    this.#write(insert, tableId, JSON.stringify(rows));
  }

  isAnswered(rowId: string): boolean {
    return Boolean(this.#db.prepare(`SELECT 1 FROM turns WHERE row_id = ? AND ${HAS_VALUES}`).get(rowId));
  }

  renameRow({ id, name }: RowName): void {
    this.#write('UPDATE table_rows SET name = ? WHERE id = ?', name, id);
  }

  deleteRow(id: string): void {
    this.#write('DELETE FROM table_rows WHERE id = ?', id);
  }

  /** By the id of their row. */
  correctionsIn(contextId: string): Record<string, Corrections> {
    const query = `SELECT id, corrections FROM table_rows
      WHERE corrections != '{}' AND id IN (SELECT row_id FROM turns WHERE context_id = ?)`;
    const rows = this.#db.prepare(query).all(contextId);
    return Object.fromEntries(rows.map(({ id, corrections }) => [id, JSON.parse(corrections)]));
  }

  /** Without a `correction`, the field is the model's again. A turn that has no row gets one, with its own id. */
  correct(rowId: string, field: string, correction?: Correction): void {
    this.#db.inTransaction(() => {
      if (this.#write('UPDATE turns SET row_id = id WHERE id = ? AND row_id IS NULL', rowId)) {
        this.#write("INSERT INTO table_rows (id, name) VALUES (?, '')", rowId);
      }
      const row = this.#db.prepare('SELECT corrections FROM table_rows WHERE id = ?').get(rowId);
      if (!row) throw new MurError('unknown-conversation', 'The row has been deleted.');
      const corrections = JSON.stringify({ ...JSON.parse(row.corrections), [field]: correction });
      this.#write('UPDATE table_rows SET corrections = ? WHERE id = ?', corrections, rowId);
    });
  }

  /** Gives whether it changed anything. */
  #write(sql: string, ...values: string[]): boolean {
    this.#changes++;
    return this.#db.prepare(sql).run(...values).changes > 0;
  }
}
