import type { Region } from '../../../image/geometry.ts';
import type { Phrase } from '../line.ts';
import type { Span } from './pieces.ts';

/** An empty cell has no text and no words. Its box is where its row crosses its column. */
export type Cell = Phrase;

/** Where a table's columns stand, from left to right. */
export interface Layout {
  columns: Span[];
  /** For each column, where its cells stand. Undefined for a column of words. */
  figures: (Span[] | undefined)[];
  /** Its cells are read from right to left. */
  isReversed: boolean;
}

export interface Table {
  box: Region;
  /** Every row has a cell for every column. */
  rows: Cell[][];
  /** The text of each cell, where that is cheaper to get than `rows`. */
  texts?: string[][];
  /** Its first row holds the headings. */
  hasHeader: boolean;
  /** It goes on from the previous page, which has these headings. They are empty if that has none. */
  carriedHeadings?: string[];
  /** Absent when a file states its table. */
  layout?: Layout;
  /** The index of its first line on the page, and of the one after its last. */
  start: number;
  end: number;
}

export function textsOf(table: Table): string[][] {
  return table.texts ?? table.rows.map((cells) => cells.map(({ text }) => text));
}
