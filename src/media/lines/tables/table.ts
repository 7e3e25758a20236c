import type { Region } from '../../../image/geometry.ts';
import type { Phrase } from '../line.ts';

/** An empty cell has no text and no words. Its box is where its row crosses its column. */
export type Cell = Phrase;

export interface Table {
  box: Region;
  /** Every row has a cell for every column. */
  rows: Cell[][];
  /** The text of each cell, where that is cheaper to get than `rows`. */
  texts?: string[][];
  /** Its first row holds the headings. */
  hasHeader: boolean;
  /** The index of its first line on the page, and of the one after its last. */
  start: number;
  end: number;
}

export function textsOf(table: Table): string[][] {
  return table.texts ?? table.rows.map((cells) => cells.map(({ text }) => text));
}
