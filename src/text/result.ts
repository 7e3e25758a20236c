// What `mur text --json` prints and `readText` gives. Public, so it imports nothing but other public shapes.
import type { Failure } from '../base/errors.ts';
import type { Region } from '../image/geometry.ts';
import type { Segment } from '../media/segment.ts';

export interface TextLine extends Omit<Segment, 'box'> {
  /** Absent in a file that is not drawn, such as a Word file. Its pages have a size of 0. */
  box?: Region;
}

export interface PageTable {
  box?: Region;
  /** The header first, if it has one. Every row has a cell for every column; an empty one has `text: ""`. */
  rows: TextLine[][];
}

export interface PageLines {
  /** For a page of a file in a ZIP or attached to a mail: its path inside, which follows `!/`. */
  inner?: string;
  /** From 1. Of a video, the number of the frame among those that were read. */
  page: number;
  /** The time of a video's frame, in seconds. */
  at?: number;
  width: number;
  height: number;
  /** `file`: the document holds the text. Otherwise the OCR engine that read some or all of it from pixels. */
  by: 'file' | 'ppocr' | 'tesseract';
  /** In reading order. */
  lines: TextLine[];
  /** Their text is in `lines` too. */
  tables: PageTable[];
  /** Text that could not be read: it is illegible, or in a script that the OCR model lacks. */
  skipped?: Region[];
}

export interface FileText {
  file: string;
  pages: PageLines[];
  /** What could not be read. `pages` has the rest. */
  error?: Failure;
}
