// One worksheet as a grid: typed cells, and rows that take their styles and comments with them.
import type { CellValue, Sheet, Workbook, WriteSheet } from 'hucre/xlsx';
import { type Grid, moveItems, placeOf } from './format.ts';
import { insertRows, isTiedWithin } from './references.ts';
import type { Column } from './table.ts';

const MAX_CELL_LENGTH = 32_767;
/** A spreadsheet keeps no more of a number. */
const MAX_DIGITS = 15;
/** Spreadsheets disagree on the days before it. */
const FIRST_DATE = '1900-03-01';
/** A font without a name and a size is drawn in a serif, and not like the other cells. */
const HEADING = { font: { name: 'Calibri', size: 11, bold: true } };
const WIDTHS = { number: 12, date: 12, other: 28 };

export function newWorksheet(name: string, header: string[], fields: Column[]): WriteSheet {
  const kindOf = (heading: string): Column['kind'] => fields.find((field) => field.name === heading)?.kind ?? 'other';
  return {
    name,
    rows: [header],
    cells: new Map(header.map((value, place) => [`0,${place}`, { value, style: HEADING }])),
    columns: header.map((heading) => ({ width: Math.max(WIDTHS[kindOf(heading)], heading.length + 2) })),
    freezePane: { rows: 1 },
  };
}

export class Worksheet implements Grid {
  isChanged = false;
  readonly #book: Workbook;
  readonly #sheet: Sheet;
  readonly #header: CellValue[];
  /** The place of the first row below the header. */
  readonly #top: number;
  readonly #dates: Set<string>;

  constructor(book: Workbook, sheet: Sheet, headerAt: number, fields: Column[]) {
    this.#book = book;
    this.#sheet = sheet;
    this.#header = sheet.rows[headerAt] ?? [];
    this.#top = headerAt + 1;
    this.#dates = new Set(fields.filter(({ kind }) => kind === 'date').map(({ name }) => name));
  }

  get length(): number {
    return this.#sheet.rows.length - this.#top;
  }

  /** Styles, formulas and comments, by `row,column`. */
  get #details(): NonNullable<Sheet['cells']> {
    this.#sheet.cells ??= new Map();
    return this.#sheet.cells;
  }

  has(column: string): boolean {
    return placeOf(column, this.#header) >= 0;
  }

  addColumn(column: string): void {
    const place = this.#sheet.rows.reduce((width, cells) => Math.max(width, cells.length), 0);
    const headings = Array.from({ length: place }, (_, i) => this.#header[i] ?? null);
    this.#header.splice(0, place, ...headings, column);
    const style = this.#details.get(`${this.#top - 1},${placeOf('error', this.#header)}`)?.style;
    this.#details.set(`${this.#top - 1},${place}`, { value: column, type: 'string', style });
    const widths = Array.from({ length: place }, (_, i) => this.#sheet.columns?.[i] ?? {});
    this.#sheet.columns = [...widths, { width: WIDTHS.other }];
    this.isChanged = true;
  }

  get(row: number, column: string): unknown {
    const place = placeOf(column, this.#header);
    const formula = this.#details.get(`${this.#top + row},${place}`)?.formula;
    if (formula !== undefined) return `=${formula}`;
    const value = this.#sheet.rows[this.#top + row]?.[place];
    return value instanceof Date ? value.toISOString().slice(0, 10) : value;
  }

  set(row: number, column: string, given: unknown): void {
    const place = placeOf(column, this.#header);
    const cells = this.#sheet.rows[this.#top + row];
    if (place < 0 || !cells) return;
    const value = this.#valueOf(column, given);
    while (cells.length < place) cells.push(null);
    cells[place] = value;
    const key = `${this.#top + row},${place}`;
    const { style, comment } = this.#details.get(key) ?? {};
    const dated = value instanceof Date && !style?.numFmt ? { ...style, numFmt: 'yyyy-mm-dd' } : style;
    if (dated || comment) this.#details.set(key, { value, type: 'empty', style: dated, comment });
    else this.#details.delete(key);
    this.isChanged = true;
  }

  insert(at: number, count: number): void {
    if (!count) return;
    insertRows(this.#book, this.#sheet, this.#top + at, count);
    this.isChanged = true;
  }

  move(from: number[], to: number[]): void {
    if (from.every((row, i) => row === to[i])) return;
    const places = (rows: number[]): number[] => rows.map((row) => this.#top + row);
    moveItems(this.#sheet.rows, places(from), places(to));
    const targets = new Map(from.map((row, i) => [this.#top + row, this.#top + (to[i] ?? row)]));
    const moved = (row: number): number => targets.get(row) ?? row;
    this.#sheet.cells = new Map(
      Array.from(this.#details, ([key, cell]) => [key.replace(/^\d+/, (row) => String(moved(Number(row)))), cell]),
    );
    this.#sheet.rowDefs &&= new Map(Array.from(this.#sheet.rowDefs, ([row, look]) => [moved(row), look]));
    this.isChanged = true;
  }

  canMove(rows: number[]): boolean {
    const [first = 0, last = 0] = [rows[0], rows.at(-1)];
    return first === last || !isTiedWithin(this.#book, this.#sheet, this.#top + first, this.#top + last);
  }

  hasFormula(row: number): boolean {
    const cells = this.#sheet.rows[this.#top + row] ?? [];
    return cells.some((_, place) => this.#details.get(`${this.#top + row},${place}`)?.formula !== undefined);
  }

  #valueOf(column: string, value: unknown): CellValue {
    if (typeof value === 'boolean') return value;
    if (typeof value === 'number') return Number(value.toPrecision(MAX_DIGITS)) === value ? value : String(value);
    const text = String(value ?? '');
    if (this.#dates.has(column) && /^\d{4}-\d\d-\d\d$/.test(text) && text >= FIRST_DATE) return new Date(text);
    return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1)}…` : text || null;
  }
}
