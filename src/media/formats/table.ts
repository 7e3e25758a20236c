// Builds a table whose cells may hold anything that a document can.
import type { Block, Child } from '../contents.ts';
import { tooComplex } from './xml.ts';

export const MAX_CELLS = 10_000_000;
const MAX_SPAN = 1000;

/** Stands in a cell for a picture, which itself follows the table. */
export const markOf = ({ name }: Child): string => `[picture: ${name}]`;

/** A cell's blocks as its text. A nested table becomes a line for each row. */
export function cellText(blocks: Block[]): string {
  const linesOf = (block: Block): string | string[] => {
    if (block.type === 'table') return block.rows.map((row) => row.join(' | '));
    return block.type === 'file' ? markOf(block) : block.text;
  };
  return blocks.flatMap(linesOf).join('\n');
}

export class Table {
  readonly #rows: string[][] = [];
  readonly #pictures: Child[] = [];
  #width = 0;

  startRow(): void {
    this.#rows.push([]);
  }

  /** The number of places that the row has filled. */
  get column(): number {
    return this.#rows.at(-1)?.length ?? 0;
  }

  addCell(blocks: Block[], span = 1): void {
    const row = this.#rows.at(-1);
    if (!row || span < 1) return;
    row.push(cellText(blocks));
    for (let i = 1; i < Math.min(span, MAX_SPAN); i++) row.push('');
    for (const block of blocks) if (block.type === 'file') this.#pictures.push(block);
    this.#width = Math.max(this.#width, row.length);
    if (this.#width * this.#rows.length > MAX_CELLS) throw tooComplex();
  }

  /** Nothing, for a table without text. */
  finish(): Block[] {
    const rows = this.#rows.filter((row) => row.length);
    if (!rows.some((row) => row.some(Boolean))) return [];
    for (const row of rows) while (row.length < this.#width) row.push('');
    return [{ type: 'table', rows }, ...this.#pictures];
  }
}
