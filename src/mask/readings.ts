// A page's words as text for the rules, twice: row by row, and column by column. A label may stand beside its value
// or above it, and a wrapped secret goes on in the next row of a terminal, or lower in its own cell.
import type { Line, Phrase, Word } from '../media/lines/line.ts';
import { type Placed, upright } from '../media/lines/placed.ts';
import { WRAP } from './secrets/secret.ts';

export interface Reading {
  text: string;
  /** In order, each with its place in `text`. */
  words: { word: Word; phrase: Phrase; degrees: number; start: number }[];
}

interface Cell extends Placed {
  degrees: number;
}

/** In heights of a line: the gap above the next line of a paragraph, and above a value or the next row of a table. */
const GAP = { wrapped: 0.8, below: 2 };
/** In heights of a line, how far a full line may end before the longest. */
const RAGGED = 0.7;
/** How many earlier cells may hold the one above. */
const LOOK_BACK = 60;
/** No rule reads on across an empty line. */
const APART = '\n\n';

export function readingsOf(lines: Line[]): Reading[] {
  const rows = lines.map(({ phrases, degrees = 0 }) =>
    phrases.map((phrase): Cell => ({ phrase, degrees, ...upright(phrase.box, degrees) })),
  );
  return [byRows(rows), byColumns(columnsOf(rows.flat()))];
}

function byRows(rows: Cell[][]): Reading {
  const reading: Reading = { text: '', words: [] };
  const margin = marginOf(rows.flat());
  for (const [y, row] of rows.entries()) {
    for (const [x, cell] of row.entries()) {
      const isWrapped = wraps(cell, rows[y + 1]?.[0], margin);
      const next = row[x + 1];
      // OCR may cut a line at any space.
      const gap = next && next.left - cell.right < cell.height / 2 ? ' ' : '\t';
      append(reading, cell, next ? gap : isWrapped ? WRAP : APART);
    }
  }
  return reading;
}

function byColumns(columns: Cell[][]): Reading {
  const reading: Reading = { text: '', words: [] };
  for (const column of columns) {
    const margin = marginOf(column);
    for (const [y, cell] of column.entries()) {
      const next = column[y + 1];
      append(reading, cell, !next ? APART : wraps(cell, next, margin) ? WRAP : '\n');
    }
  }
  return reading;
}

function columnsOf(cells: Cell[]): Cell[][] {
  const columns: Cell[][] = [];
  for (const cell of cells.toSorted((a, b) => a.top - b.top)) {
    const isAbove = (other?: Cell): boolean =>
      Boolean(other && other.left < cell.right && cell.left < other.right && isJustAbove(other, cell, GAP.below));
    const [nearest] = columns
      .slice(-LOOK_BACK)
      .filter((column) => isAbove(column.at(-1)))
      .sort((a, b) => (b.at(-1)?.top ?? 0) - (a.at(-1)?.top ?? 0));
    if (nearest) nearest.push(cell);
    else columns.push([cell]);
  }
  return columns;
}

function isJustAbove(upper: Cell, lower: Cell, gap: number): boolean {
  const drop = (lower.top - upper.top) / upper.height;
  return upper.degrees === lower.degrees && drop > 0.5 && drop < 1 + gap;
}

function wraps(cell: Cell, next: Cell | undefined, margin: number): boolean {
  return Boolean(next && isJustAbove(cell, next, GAP.wrapped) && cell.right > margin - RAGGED * cell.height);
}

function marginOf(cells: Cell[]): number {
  return cells.reduce((most, { right }) => Math.max(most, right), Number.NEGATIVE_INFINITY);
}

function append(reading: Reading, { phrase, degrees }: Cell, ending: string): void {
  for (const [i, word] of phrase.words.entries()) {
    reading.words.push({ word, phrase, degrees, start: reading.text.length });
    reading.text += word.text + (i < phrase.words.length - 1 ? ' ' : ending);
  }
}
