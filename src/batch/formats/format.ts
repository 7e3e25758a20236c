// What a sheet needs of a file format. Each one shows its file as grids, so the rules of sheet/ are written once.
import { decodeText } from '../../base/text.ts';
import type { RawResult } from '../../look/raw-result.ts';

/** Values by the names of their columns. */
export type Cells = Record<string, unknown>;

export interface Row {
  cells: Cells;
  /** The rows for the further grids, by their names. */
  lists?: Record<string, Cells[]>;
}

export interface Format {
  /** The columns that tell how the asking went, and hold no part of an answer. */
  remarks: string[];
  /** Whether a column `check` is ours, and not a field. */
  ownsCheck?: boolean;
  /** How the column `file` spells a path. */
  nameOf(path: string): string;
  rowOf(name: string, result: RawResult): Row;
  /**
   * No bytes make a new document. It leaves out a last row that has no line ending, if that `isCutShort`.
   * Throws, with the cause alone, on anything but such a sheet.
   */
  open(bytes: Buffer, isCutShort: (row: OpenRow) => boolean, lastTitles?: Titles): Promise<Document>;
}

/** The titles of our worksheets, by those that we first gave them. */
export type Titles = Record<string, string>;

/** A last row without its line ending. Either a write was cut short, or a person typed it so. */
export interface OpenRow {
  text: string;
  /** The row's cell in the column `file`. Absent where the row cannot be read. */
  name?: string;
  /** The row goes as far as the last of the fields. */
  hasAllFields: boolean;
  /** How this sheet spells a whole row. */
  lineOf(cells: Cells): string;
}

export interface Document {
  main: Grid;
  lists: Map<string, Grid>;
  /** Whether its formulas follow when rows are inserted. */
  shiftsFormulas?: boolean;
  titles?: Titles;
  isAnswered(row: number): boolean;
  /** `undefined` when it is still what was opened. */
  save(): Promise<string | Uint8Array | undefined>;
  /** For a format that can grow at its end: what a new row adds there. */
  lineOf?: (cells: Cells) => string;
}

/** The rows below a header, from 0. A column that it lacks is empty, and takes no value. */
export interface Grid {
  readonly length: number;
  has(column: string): boolean;
  addColumn(column: string): void;
  get(row: number, column: string): unknown;
  set(row: number, column: string, value: unknown): void;
  /** Adds empty rows after those of the files, which are the rows from `firstFile` to just before `at`. */
  insert(at: number, count: number, firstFile: number): void;
  /** Puts the row `from[i]` in the place `to[i]`. Both list the same rows. */
  move(from: number[], to: number[]): void;
  /** Whether these rows, listed from the top, may change places, and leave nothing behind that is about one of them. */
  canMove(rows: number[]): boolean;
  hasFormula(row: number): boolean;
}

/** How far down a header is looked for, under a title or a line like `sep=;`. */
export const MAX_TITLE_ROWS = 20;

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !value.trim());
}

/** People change the case of a heading, or leave a space after it. */
export function placeOf(column: string, header: unknown[]): number {
  const loosely = (heading: unknown): boolean => String(heading).trim().toLowerCase() === column.toLowerCase();
  return header.includes(column) ? header.indexOf(column) : header.findIndex(loosely);
}

export function hasColumns(columns: string[], header: unknown[]): boolean {
  return columns.every((column) => placeOf(column, header) >= 0);
}

export function lacksColumns(columns: string[], header = 'its header'): Error {
  return new Error(`${header} lacks some of the columns ${columns.join(', ')}`);
}

/** `Grid.move` for an array. */
export function moveItems<Item>(items: Item[], from: number[], to: number[]): void {
  const moved = from.map((place) => items[place] as Item);
  for (const [i, place] of to.entries()) items[place] = moved[i] as Item;
}

export function utf8(bytes: Buffer): string {
  const text = decodeText(bytes);
  if (text === undefined) throw new Error('it is not UTF-8 text, which Excel calls "CSV UTF-8"');
  return text;
}
