// The text that a file holds for one of its pages.
import type { Region } from '../image/geometry.ts';
import type { Segment } from './segment.ts';

/** Stands in a word for a glyph, such as a ligature, whose characters the file does not name. */
export const NAMELESS = '\ufffd';

/** Its box is not rounded, and is as high as its font, so the words of a line agree. */
export interface FileWord extends Segment {
  /** The direction of its writing, clockwise from left to right. Absent when upright. */
  degrees?: number;
  /** A form's value or a note is one run of words, in the box of its field or mark. */
  from?: 'field' | 'note';
  /** A figure with a line through it. */
  isStruck?: true;
}

export interface EmbeddedText {
  /** In the file's order, then fields and notes. Only what the page shows, and nothing garbled. */
  words: FileWord[];
  /** `partial`: some of the writing has no usable text. `garbled`: much of it has none. `none`: the page has no writing. */
  verdict: 'sound' | 'partial' | 'garbled' | 'none';
  /** The words that the page shows, and `words` lacks because they are garbled, or has with a `NAMELESS`. */
  unreadable: Region[];
  /** Its words are not drawn: they are what a scanner's program read in the picture. */
  isScanned: boolean;
  /** Some of the page's drawing commands cannot be read, so any of its text may be missing. */
  isDamaged: boolean;
  /** The pictures and stamps on the page, which may hold text of their own. */
  images: Region[];
  /** The straight lines that it draws, such as a table's borders. */
  rules?: Region[];
  /** Where it draws many small shapes close together, as a QR or bar code has them. */
  patterns?: Region[];
}
