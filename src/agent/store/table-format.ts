// What is stored of the page's tables, beside the turns that answer their rows.
import * as z from 'zod';
import type { Evidence } from '../../extract/result.ts';
import { QuestionOptions } from '../../turn/question.ts';

/** What is asked of every file. */
export const TableQuestion = z.object({
  text: z.string(),
  /** The folder from which relative paths in `text` count. */
  cwd: z.string().optional(),
  options: QuestionOptions,
});
export type TableQuestion = z.infer<typeof TableQuestion>;

export const RowName = z.object({ id: z.string().min(1), name: z.string() });
export type RowName = z.infer<typeof RowName>;

export interface StoredTable {
  id: string;
  contextId: string;
  question: TableQuestion;
  /** In the order in which they were added. A row is there before its file has arrived. */
  rows: RowName[];
}

/**
 * A field as the user left it, which takes the place of that field in every answer. A list is kept whole, since the
 * second line of a new answer need not be the line that was corrected.
 */
export const Correction = z.object({
  value: z.unknown(),
  /** The field's evidence in the answer that was corrected. */
  evidence: z.record(z.string(), z.looseObject({ status: z.string() })).transform((it) => it as Evidence),
  /** What the model had read, by the JSON Pointer of each value that the user confirmed or corrected. */
  read: z.record(z.string(), z.unknown()),
});
export type Correction = z.infer<typeof Correction>;

/** A row's corrections, by the name of their field. */
export type Corrections = Record<string, Correction>;
