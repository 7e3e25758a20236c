// Paragraphs and tables as lines. A file that is not drawn has no places, so its text is set on a grid of characters.
// Code that goes by rows and columns then works on it as on any page. These boxes never leave mur.
import type { Region } from '../../image/geometry.ts';
import type { Grid, Paragraph } from '../contents.ts';
import type { Line, Phrase, Word } from './line.ts';
import { declareTables, type Table } from './tables/index.ts';

const CHARACTER = { width: 6, height: 10 };
const LEADING = 14;
/** Two spaces part the cells of a row, here as in a line that was read from a page. */
const GAP = '  ';
const MAX_COLUMN_CHARACTERS = 120;

/** Text that starts at a column of the grid. Its words and boxes are made only when asked for, to spare memory. */
class Run implements Phrase {
  readonly text: string;
  readonly #row: number;
  readonly #column: number;

  constructor(text: string, row: number, column: number) {
    this.text = text;
    this.#row = row;
    this.#column = column;
  }

  get box(): Region {
    return boxAt(this.#row, this.#column, this.text.length);
  }

  get words(): Word[] {
    return [...this.text.matchAll(/\S+/g)].map(({ 0: text, index }) => ({
      text,
      box: boxAt(this.#row, this.#column + index, text.length),
    }));
  }
}

class TypesetLine implements Line {
  readonly text: string;
  readonly #row: number;
  readonly #cells?: Run[];

  constructor(text: string, row: number, cells?: Run[]) {
    this.text = text;
    this.#row = row;
    this.#cells = cells;
  }

  get box(): Region {
    const last = this.#cells?.at(-1)?.box;
    return { ...boxAt(this.#row, 0, this.text.length), ...(last && { width: last.x + last.width }) };
  }

  get phrases(): Phrase[] {
    const parted = (): Run[] =>
      [...this.text.matchAll(/\S+(?: \S+)*/g)].map(({ 0: text, index }) => new Run(text, this.#row, index));
    return this.#cells?.filter(({ text }) => text) ?? parted();
  }
}

export function typeset(blocks: (Paragraph | Grid)[]): Line[] {
  const lines: Line[] = [];
  const tables: Table[] = [];
  for (const block of blocks) {
    if (block.type === 'table') tables.push(typesetTable(block, lines));
    else
      for (const text of block.text.split('\n'))
        if (text.trim()) lines.push(new TypesetLine(text.trimEnd(), lines.length));
  }
  declareTables(lines, tables);
  return lines;
}

/** Adds its rows to `lines`. */
function typesetTable({ rows }: Grid, lines: Line[]): Table {
  const starts = [0];
  for (const column of (rows[0] ?? []).keys()) {
    const longest = rows.reduce((most, texts) => Math.max(most, texts[column]?.length ?? 0), 0);
    starts.push((starts[column] ?? 0) + Math.min(longest, MAX_COLUMN_CHARACTERS) + GAP.length);
  }
  const start = lines.length;
  const cellRows = rows.map((texts) => {
    const cells = texts.map(
      (text, column) => new Run(text.replace(/\s+/g, ' ').trim(), lines.length, starts[column] ?? 0),
    );
    lines.push(new TypesetLine(cells.flatMap(({ text }) => text || []).join(GAP), lines.length, cells));
    return cells;
  });
  const box = { ...boxAt(start, 0, starts.at(-1) ?? 0), height: rows.length * LEADING };
  return { box, rows: cellRows, hasHeader: true, start, end: lines.length };
}

function boxAt(row: number, column: number, length: number): Region {
  return { x: column * CHARACTER.width, y: row * LEADING, width: length * CHARACTER.width, height: CHARACTER.height };
}
