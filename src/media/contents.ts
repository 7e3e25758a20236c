// What a file holds when it has no pages to draw: text, tables and other files, in reading order.
import type { Omission } from './omissions.ts';

export interface Contents {
  /** Slides and worksheets are pages. Any other file has one. */
  pageCount: number;
  /** `number` counts from 1, and `Source` has checked it. */
  page(number: number): Promise<ContentsPage>;
  /** What is left out of the file as a whole, such as its hidden slides. */
  omissions: Omission[];
}

export interface ContentsPage {
  blocks: Block[];
  omissions: Omission[];
}

export type Block = Paragraph | Grid | Child;

export interface Paragraph {
  type: 'paragraph';
  /** Plain text. It may have several lines. */
  text: string;
  /** For a heading: its level, from 1. */
  heading?: number;
}

export interface Grid {
  type: 'table';
  /** Each row has a cell for each column. A merged cell's text is in its first place alone. */
  rows: string[][];
}

/** A file inside a file. It is named `OUTER!/NAME`. */
export interface Child {
  type: 'file';
  /** No other child of the file has it, unless that is the same picture shown again. */
  name: string;
  /** An `embedded` picture is a part of its document. An `attached` file is a document of its own. */
  role: 'embedded' | 'attached';
  /** Throws `Unshowable`. */
  read(): Promise<Buffer>;
}
