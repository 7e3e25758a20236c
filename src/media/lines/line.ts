// A page's text as a person reads it.
import type { Segment } from '../segment.ts';

export interface Word extends Segment {
  isStruck?: true;
  /** Where OCR was asked for it: the middle of each character, as a share of the word's length. */
  letters?: number[];
}

/** Words that follow one another closely: a line of one column, a label, or a table's cell. */
export interface Phrase extends Word {
  words: Word[];
}

/** The phrases of one row of text, in reading order. Its box is in whole units. */
export interface Line extends Segment {
  phrases: Phrase[];
  /** The direction of its writing, clockwise from left to right. Absent when upright. */
  degrees?: number;
  /** A drawn line runs between it and the line before. Known only for a file's own text. */
  isUnderRule?: true;
  /** It is what a QR or bar code holds, which a person cannot read off the page. */
  isCode?: true;
}

export function textOfLines(lines: Pick<Line, 'text'>[]): string {
  return lines.map(({ text }) => text).join('\n');
}
