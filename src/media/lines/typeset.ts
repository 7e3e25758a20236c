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

/** A line of a paragraph, or a row of a table. Its boxes are made only when asked for, since a sheet may be long. */
class TypesetLine implements Line {
  readonly #row: number;
  readonly #texts: string[];
  /** The column of the grid at which each cell of a table starts. */
  readonly #starts?: number[];

  constructor(row: number, texts: string[], starts?: number[]) {
    this.#row = row;
    this.#texts = texts;
    this.#starts = starts;
  }

  get text(): string {
    return this.#texts.filter(Boolean).join(GAP);
  }

  get box(): Region {
    return boxAt(this.#row, 0, this.#starts?.at(-1) ?? this.text.length);
  }

  get phrases(): Phrase[] {
    if (this.#starts) return this.cells.filter(({ text }) => text);
    return [...this.text.matchAll(/\S+(?: \S+)*/g)].map(({ 0: text, index }) => phraseAt(this.#row, index, text));
  }

  get cells(): Phrase[] {
    return this.#texts.map((text, column) => phraseAt(this.#row, this.#starts?.[column] ?? 0, text));
  }
}

export function typeset(blocks: (Paragraph | Grid)[]): Line[] {
  const lines: TypesetLine[] = [];
  const tables: Table[] = [];
  for (const block of blocks) {
    if (block.type === 'table') tables.push(typesetTable(block, lines));
    for (const text of block.type === 'table' ? [] : block.text.split('\n')) {
      if (text.trim()) lines.push(new TypesetLine(lines.length, [text.trimEnd()]));
    }
  }
  declareTables(lines, tables);
  return lines;
}

/** Adds its rows to `lines`. */
function typesetTable(grid: Grid, lines: TypesetLine[]): Table {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const texts = grid.rows.map((row) => (row.some((text) => text !== oneLine(text)) ? row.map(oneLine) : row));
  const starts = [0];
  for (const column of (texts[0] ?? []).keys()) {
    const longest = texts.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
    starts.push((starts[column] ?? 0) + Math.min(longest, MAX_COLUMN_CHARACTERS) + GAP.length);
  }
  const [start, end] = [lines.length, lines.length + texts.length];
  for (const row of texts) lines.push(new TypesetLine(lines.length, row, starts));
  let rows: Phrase[][] | undefined;
  return {
    box: { ...boxAt(start, 0, starts.at(-1) ?? 0), height: texts.length * LEADING },
    texts,
    get rows() {
      rows ??= lines.slice(start, end).map(({ cells }) => cells);
      return rows;
    },
    hasHeader: true,
    start,
    end,
  };
}

function phraseAt(row: number, column: number, text: string): Phrase {
  const wordAt = ({ 0: word, index }: RegExpExecArray): Word => ({
    text: word,
    box: boxAt(row, column + index, word.length),
  });
  return { text, box: boxAt(row, column, text.length), words: [...text.matchAll(/\S+/g)].map(wordAt) };
}

function boxAt(row: number, column: number, length: number): Region {
  return { x: column * CHARACTER.width, y: row * LEADING, width: length * CHARACTER.width, height: CHARACTER.height };
}
