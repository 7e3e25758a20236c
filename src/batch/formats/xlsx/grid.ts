// One of our worksheets as a grid: the rows below its header, and the columns by their headings.
import { type Grid, isBlank, placeOf } from '../format.ts';
import type { Book } from './book.ts';
import { readValue, writeValue } from './cell-values.ts';
import { insertRows } from './insertion.ts';
import { columnWidth, headingsIn, type Layout, type Located } from './layout.ts';
import { isTiedWithin } from './links.ts';
import { hasContent } from './row.ts';
import { fillCalculatedColumns, widenTables } from './tables.ts';
import type { Worksheet } from './worksheet.ts';
import { isTrue } from './xml.ts';

export class WorksheetGrid implements Grid {
  readonly sheet: Worksheet;
  isEdited = false;
  readonly #book: Book;
  readonly #headerRow: number;
  /** The headings, indexed by column. */
  readonly #headings: unknown[];
  readonly #own: string[];
  readonly #dates: Set<string>;
  /** The last row that holds anything, or that was inserted. */
  #lastRow: number;

  constructor(book: Book, { sheet, headerRow }: Located, { header, fields }: Layout) {
    this.sheet = sheet;
    this.#book = book;
    this.#headerRow = headerRow;
    this.#headings = headingsIn(book, sheet, headerRow);
    this.#own = [...header, 'check'];
    this.#dates = new Set(fields.filter(({ kind }) => kind === 'date').map(({ name }) => name));
    this.#lastRow = this.#lastUsedRow();
  }

  get length(): number {
    return this.#lastRow - this.#headerRow;
  }

  has(column: string): boolean {
    return this.#columnOf(column) > 0;
  }

  addColumn(heading: string): void {
    const used = this.sheet.usedColumns();
    const next = Math.max(...this.#region(this.#lastRow)) + 1;
    // An empty column stays between the rows and a table beside them.
    const column = used.has(next + 1) ? Math.max(...used) + 2 : next;
    this.#headings[column] = heading;
    const style = this.sheet.cellAt(this.#headerRow, this.#columnOf('error'))?.attributes.s;
    if (style) this.sheet.ensureCell(this.#headerRow, column).attributes.s = style;
    this.set(-1, heading, heading);
    this.sheet.setWidth(column, columnWidth(heading));
    widenTables(this.sheet, this.#headerRow, column, heading);
    this.sheet.extendDimension(this.#headerRow, column);
  }

  get(row: number, column: string): unknown {
    return readValue(
      this.#book,
      this.sheet.cellAt(this.#numberOf(row), this.#columnOf(column)),
      this.#dates.has(column),
    );
  }

  set(row: number, column: string, value: unknown): void {
    const [number, place] = [this.#numberOf(row), this.#columnOf(column)];
    if (place < 0 || (isBlank(value) && !this.sheet.cellAt(number, place))) return;
    const cell = this.sheet.ensureCell(number, place);
    writeValue(this.#book, cell, value, { isDate: this.#dates.has(column), prefix: this.sheet.prefix });
    this.#touch();
  }

  insert(at: number, count: number, firstFile: number): void {
    if (!count) return;
    const [first, start] = [this.#numberOf(firstFile), this.#numberOf(at)];
    const [own, region] = [this.#ownColumns(), this.#region(start - 1)];
    insertRows(this.#book, this.sheet, { first, at: start, count, own, region });
    for (let row = start; first < start && row < start + count; row++) this.#copyFormats(start - 1, row, region);
    // People hide the unused rows of a worksheet.
    for (let row = start; row < start + count; row++) delete this.sheet.ensureRow(row).attributes.hidden;
    fillCalculatedColumns(this.sheet, start, count, own);
    this.#lastRow = Math.max(this.#lastUsedRow(), start + count - 1);
    this.sheet.extendDimension(this.#lastRow, Math.max(...this.sheet.usedColumns()));
    this.#touch();
  }

  move(from: number[], to: number[]): void {
    if (from.every((row, i) => row === to[i])) return;
    const rows = from.map((row) => this.sheet.ensureRow(this.#numberOf(row)));
    for (const [i, row] of rows.entries()) this.sheet.rows.set(this.#numberOf(to[i] ?? 0), row);
    this.#touch();
  }

  canMove(rows: number[]): boolean {
    if (rows.length < 2) return true;
    const [first, last] = [this.#numberOf(rows[0] ?? 0), this.#numberOf(rows.at(-1) ?? 0)];
    const isGrouped = (row: number): boolean =>
      Number(this.sheet.rows.get(this.#numberOf(row))?.attributes.outlineLevel) > 0;
    if (rows.some(isGrouped)) return false;
    // Under a heading that adjoins ours, a cell is about its row. Of any other, that is not known.
    const headed = this.#region(this.#headerRow);
    const isOfRow = (column: number): boolean => headed.has(column);
    return (
      [...this.sheet.usedColumns(first, last)].every(isOfRow) && !isTiedWithin(this.#book, this.sheet, first, last)
    );
  }

  hasFormula(row: number): boolean {
    return this.sheet.rows.get(this.#numberOf(row))?.hasFormula ?? false;
  }

  #numberOf(row: number): number {
    return this.#headerRow + 1 + row;
  }

  #columnOf(heading: string): number {
    return placeOf(heading, this.#headings);
  }

  #touch(): void {
    this.isEdited = true;
    this.sheet.isChanged = true;
  }

  #ownColumns(): Set<number> {
    return new Set(this.#own.map((heading) => this.#columnOf(heading)).filter((column) => column > 0));
  }

  /** Our columns, and those on either side up to one that is empty from the header to the row `last`. */
  #region(last: number): Set<number> {
    const used = this.sheet.usedColumns(this.#headerRow, last);
    const region = this.#ownColumns();
    for (const column of region) for (const next of [column - 1, column + 1]) if (used.has(next)) region.add(next);
    return region;
  }

  #lastUsedRow(): number {
    let last = this.#headerRow;
    for (const [row, { cells }] of this.sheet.rows)
      if ([...cells.values()].some(hasContent)) last = Math.max(last, row);
    return last;
  }

  #copyFormats(from: number, to: number, region: Set<number>): void {
    const [source, target] = [this.sheet.ensureRow(from), this.sheet.ensureRow(to)];
    for (const [flag, setting] of [
      ['customHeight', 'ht'],
      ['customFormat', 's'],
    ] as const) {
      const value = source.attributes[setting];
      if (!value || !isTrue(source.attributes[flag])) continue;
      Object.assign(target.attributes, { [flag]: '1', [setting]: value });
    }
    for (const column of region) {
      const style = source.cells.get(column)?.attributes.s;
      if (style && style !== '0') this.sheet.ensureCell(to, column).attributes.s = style;
    }
  }
}
