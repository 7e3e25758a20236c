// A page's text as a person reads it. Boxes are in the units of `region`, on the page as it is shown.
import type { Region } from '../geometry.ts';

export interface Word {
  text: string;
  box: Region;
  isStruck?: true;
}

/** Words that follow one another closely: a line of one column, a label, or a table's cell. */
export interface Phrase extends Word {
  words: Word[];
  /** From 0 to 1, when it was read from pixels. */
  confidence?: number;
}

/** The phrases of one row of print, in reading order. */
export interface Line {
  text: string;
  /** In whole units, around all of it. */
  box: Region;
  /** That of its least certain phrase. */
  confidence?: number;
  phrases: Phrase[];
}

export function textOfLines(lines: Pick<Line, 'text'>[]): string {
  return lines.map(({ text }) => text).join('\n');
}
