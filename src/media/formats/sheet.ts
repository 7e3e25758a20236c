// A worksheet's cells and what lies on it, as blocks. Empty rows and columns take no room, however far off a cell is.
import type { Block } from '../contents.ts';
import { labelled, paragraph } from './flow.ts';
import { MAX_CELLS, markOf } from './table.ts';
import type { Tally } from './tally.ts';
import { tooComplex } from './xml.ts';

export const MAX_COLUMNS = 16_384;
const MAX_CHARACTERS = 200_000_000;
/** A table of more places than this is split where fewer than one in `MAX_SPARSENESS` would be filled. */
const SMALL_TABLE = 10_000;
const MAX_SPARSENESS = 20;
const NARROW_ROW = 100;

/** From 0. */
export interface Place {
  row: number;
  column: number;
}

/** By column, with holes. */
export type Row = string[];

/** A few bytes can repeat a cell a billion times, so cells are counted before they are made. */
export class CellBudget {
  #cells = MAX_CELLS;
  #characters = MAX_CHARACTERS;

  /** Whether there was room. */
  spend(cells: number, characters: number): boolean {
    if (cells > this.#cells || characters > this.#characters) return false;
    this.#cells -= cells;
    this.#characters -= characters;
    return true;
  }
}

export class Sheet {
  readonly name: string;
  readonly #leftOut: Tally;
  readonly #budget: CellBudget;
  readonly #rows = new Map<number, Row>();
  readonly #isHiddenColumn = new Uint8Array(MAX_COLUMNS);
  readonly #hiddenWithText = new Set<number>();
  readonly #drawings: { blocks: Block[]; place?: Place }[] = [];
  readonly #remarks: Block[][] = [];
  #isOverBudget = false;

  constructor(name: string, leftOut: Tally, budget = new CellBudget()) {
    this.name = name;
    this.#leftOut = leftOut;
    this.#budget = budget;
  }

  hideColumns(first: number, last: number): void {
    this.#isHiddenColumn.fill(1, Math.max(first, 0), Math.max(last + 1, 0));
  }

  isHiddenColumn(column: number): boolean {
    return this.#isHiddenColumn[column] === 1;
  }

  /** `cells` has no empty text. Hidden rows and columns are counted only where they hold something. */
  addRow(index: number, cells: Row, { isHidden = false, times = 1 } = {}): void {
    if (!cells.length) return;
    if (isHidden) {
      this.#leftOut.add('hidden-rows', { count: times });
      return;
    }
    let [count, characters] = [0, 0];
    for (const column of columnsOf(cells)) {
      if (this.isHiddenColumn(column)) {
        this.#hiddenWithText.add(column);
        delete cells[column];
      } else {
        count++;
        characters += cells[column]?.length ?? 0;
      }
    }
    if (!count) return;
    if (!this.#budget.spend(count * times, characters * times)) this.#isOverBudget = true;
    else for (let i = 0; i < times; i++) this.#rows.set(index + i, cells.slice());
  }

  /** Some programs keep the values of the cells that a merged one covers. */
  merge(from: Place, to: Place): void {
    const [height, width] = [to.row - from.row + 1, to.column - from.column + 1];
    if (height < 1 || width < 1 || height * width > SMALL_TABLE || !this.#budget.spend(height * width, 0)) return;
    for (let row = from.row; row <= to.row; row++) {
      const cells = this.#rows.get(row) ?? [];
      for (let column = from.column + Number(row === from.row); column <= to.column; column++) delete cells[column];
    }
  }

  /** A picture, a chart or a shape, and the cell of its upper left corner. */
  addDrawing(blocks: Block[], place?: Place): void {
    if (blocks.length) this.#drawings.push({ blocks, place });
  }

  /** A comment or a link, which follows the cells. */
  addRemark(blocks: Block[]): void {
    this.#remarks.push(blocks);
  }

  addMargin(blocks: Block[]): void {
    this.addRemark(labelled('[Printed header or footer]', blocks));
  }

  get isOverBudget(): boolean {
    return this.#isOverBudget;
  }

  /** Called once. Throws `Unshowable`. */
  finish(): Block[] {
    if (this.#isOverBudget) throw tooComplex();
    this.#leftOut.add('hidden-columns', { count: this.#hiddenWithText.size });
    const indexes = [...this.#rows.keys()].sort((a, b) => a - b);
    const rowOf = ({ place }: { place?: Place }): number => place?.row ?? Number.MAX_SAFE_INTEGER;
    const drawings = this.#drawings.sort(
      (a, b) => rowOf(a) - rowOf(b) || (a.place?.column ?? 0) - (b.place?.column ?? 0),
    );
    for (const { blocks, place } of drawings) if (place) this.#markPictures(blocks, place);
    const isAbove = (drawing: { place?: Place }): boolean => rowOf(drawing) < (indexes[0] ?? 0);
    return [
      paragraph(this.name || 'Sheet', 1),
      ...drawings.filter(isAbove).flatMap(({ blocks }) => blocks),
      ...tablesOf(indexes.map((index) => this.#rows.get(index) ?? [])),
      ...drawings.filter((it) => !isAbove(it)).flatMap(({ blocks }) => blocks),
      ...this.#remarks.flat(),
    ];
  }

  /** A picture in an empty cell beside some text belongs to that row, as in a catalogue. */
  #markPictures(blocks: Block[], { row, column }: Place): void {
    const cells = this.#rows.get(row);
    const marks = blocks.flatMap((block) => (block.type === 'file' ? markOf(block) : []));
    if (cells && marks.length && column >= 0 && column < MAX_COLUMNS) cells[column] ??= marks.join('\n');
  }
}

/** A wide row may be all holes, which `Object.keys` takes no time over. For a narrow one it is the slower way. */
function columnsOf(row: Row): number[] {
  if (row.length > NARROW_ROW) return Object.keys(row).map(Number);
  const columns: number[] = [];
  for (let column = 0; column < row.length; column++) if (row[column] !== undefined) columns.push(column);
  return columns;
}

function tablesOf(all: Row[]): Block[] {
  // The lines above a table, such as its title, would be taken for its header.
  const start = Math.max(
    0,
    all.findIndex((row) => columnsOf(row).length > 1),
  );
  const blocks: Block[] = all.slice(0, start).flatMap((row) => Object.values(row).map((text) => paragraph(text)));
  let [rows, columns, filled]: [Row[], Set<number>, number] = [[], new Set(), 0];
  const endTable = (): void => {
    const used = [...columns].sort((a, b) => a - b);
    const isFull = (row: Row): boolean => row.length === used.length && used.every((_, i) => row[i] !== undefined);
    if (rows.length)
      blocks.push({ type: 'table', rows: rows.map((row) => (isFull(row) ? row : used.map((i) => row[i] ?? ''))) });
    [rows, columns, filled] = [[], new Set(), 0];
  };
  for (const row of all.slice(start)) {
    const own = columnsOf(row);
    if (!own.length) continue;
    const places = (rows.length + 1) * (columns.size + own.filter((column) => !columns.has(column)).length);
    if (places > SMALL_TABLE && places > MAX_SPARSENESS * (filled + own.length)) endTable();
    rows.push(row);
    filled += own.length;
    for (const column of own) columns.add(column);
  }
  endTable();
  return blocks;
}

/** Such as `B7`. */
export function addressOf({ row, column }: Place): string {
  const letters = (index: number): string =>
    index < 0 ? '' : letters(Math.floor(index / 26) - 1) + String.fromCharCode(65 + (index % 26));
  return `${letters(column)}${row + 1}`;
}

export function placeOf(address: string | undefined): Place | undefined {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})/.exec(address ?? '') ?? [];
  if (!letters) return undefined;
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits) - 1, column: column - 1 };
}
