import type { Region } from '../../../image/geometry.ts';
import type { Phrase } from '../line.ts';

/** An empty cell has no text and no words. Its box is where its row crosses its column. */
export type Cell = Phrase;

export interface Table {
  box: Region;
  /** Every row has a cell for every column. */
  rows: Cell[][];
  /** Its first row holds the headings. */
  hasHeader: boolean;
  /** The index of its first line on the page, and of the one after its last. */
  start: number;
  end: number;
}
