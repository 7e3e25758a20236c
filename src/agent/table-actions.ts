// What the owner does to a table. Each asking of a row is a turn that sees no earlier turns.
import { randomUUID } from 'node:crypto';
import { MurError } from '../base/errors.ts';
import { textPart } from '../models/conversation.ts';
import { AnswerFormat } from '../turn/answer/answer-format.ts';
import type { Agent, LiveTurn } from './agent.ts';
import type { RowName, StoredTable, TableQuestion } from './store/table-format.ts';
import type { Tables } from './store/tables.ts';
import type { SubmittedPart } from './submission.ts';

const MAX_ROWS = 1000;

/** Cancels them all before it waits, so that none starts when the one before it ends. */
export async function cancel(turns: LiveTurn[]): Promise<void> {
  for (const live of turns) live.cancel();
  await Promise.all(turns.map(({ done }) => done));
}

export class TableActions {
  readonly #agent: Agent;
  readonly #tables: Tables;

  constructor(agent: Agent) {
    this.#agent = agent;
    this.#tables = agent.conversations.tables;
  }

  /** A table begins with its first file, so that it is never stored without a conversation to be deleted with. */
  async create(table: StoredTable, firstFile: SubmittedPart[]): Promise<void> {
    refuseTooMany(table.rows.length);
    const format = await formatOf(table.question);
    this.#tables.create(table);
    await this.#submit(table, table.rows[0]?.id ?? '', firstFile, format);
  }

  /** The rows are there at once, so a file that never arrives is missed. */
  addRows(tableId: string, rows: RowName[]): void {
    refuseTooMany(this.#tables.get(tableId).rows.length + rows.length);
    this.#tables.addRows(tableId, rows);
  }

  /** Gives a row its file, or another in place of one that has no answer. */
  async setFile(tableId: string, row: RowName, file: SubmittedPart[]): Promise<void> {
    const format = await formatOf(this.#tableWith(tableId, row.id).question);
    if (this.#liveIn([row.id]).length || this.#tables.isAnswered(row.id)) {
      throw new MurError('usage', 'This row has its file already.', 'Remove the row, and add the new file.');
    }
    const { conversations } = this.#agent;
    const isReplaced = Boolean(conversations.firstOfRow(row.id));
    this.#tables.renameRow(row);
    const { turn } = await this.#submit(this.#tableWith(tableId, row.id), row.id, file, format);
    if (isReplaced) conversations.cleanup.turnsOfRow(row.id, turn.id);
  }

  /** Passes over a row that is being asked about, or whose file has not arrived. */
  async ask(tableId: string, rowIds: string[]): Promise<void> {
    const table = this.#tables.get(tableId);
    const format = await formatOf(table.question);
    const busy = new Set(this.#liveIn(rowIds).map(({ turn }) => turn.rowId));
    for (const { id } of table.rows.filter(({ id }) => rowIds.includes(id) && !busy.has(id))) {
      const first = this.#agent.conversations.firstOfRow(id);
      const file = first && this.#agent.partsOf(first).filter(({ type }) => type !== 'text');
      if (file?.length) await this.#submit(table, id, file, format);
    }
  }

  /** Asks every row again. Each keeps its answer until it has a new one. */
  async changeQuestion(tableId: string, question: TableQuestion): Promise<void> {
    await formatOf(question);
    const rowIds = this.#tables.get(tableId).rows.map(({ id }) => id);
    this.#tables.setQuestion(tableId, question);
    await cancel(this.#liveIn(rowIds));
    await this.ask(tableId, rowIds);
  }

  /** Deletes a row with its turns, its file and its corrections. */
  async removeRow(tableId: string, rowId: string): Promise<void> {
    this.#tableWith(tableId, rowId);
    await cancel(this.#liveIn([rowId]));
    this.#tables.deleteRow(rowId);
    this.#agent.conversations.cleanup.turnsOfRow(rowId);
  }

  #submit(table: StoredTable, rowId: string, file: SubmittedPart[], format: AnswerFormat): Promise<LiveTurn> {
    const { text, cwd, options } = table.question;
    return this.#agent.submit({
      messageId: randomUUID(),
      contextId: table.contextId,
      rowId,
      parts: [...(text.trim() ? [textPart(text)] : []), ...file],
      cwd,
      options,
      format,
      standalone: true,
      // A row must not be made up for a file that the model did not get.
      requireImages: true,
    });
  }

  #tableWith(tableId: string, rowId: string): StoredTable {
    const table = this.#tables.get(tableId);
    if (table.rows.some(({ id }) => id === rowId)) return table;
    throw new MurError('unknown-conversation', 'The row has been deleted.');
  }

  #liveIn(rowIds: string[]): LiveTurn[] {
    return this.#agent.liveTurns.filter(({ turn }) => turn.rowId && rowIds.includes(turn.rowId));
  }
}

function formatOf({ options }: TableQuestion): Promise<AnswerFormat> {
  return AnswerFormat.compile(options.schema);
}

function refuseTooMany(rows: number): void {
  if (rows <= MAX_ROWS) return;
  throw new MurError('usage', `A table takes ${MAX_ROWS} files.`, 'For a whole folder, use `mur look --each`.');
}
