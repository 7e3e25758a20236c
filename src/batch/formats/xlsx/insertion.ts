// Makes room for new rows below the others. Ranges over all the rows grow, and what is in the way moves down.
import { MurError } from '../../../base/errors.ts';
import type { Book } from './book.ts';
import {
  type Bounds,
  boundsOf,
  type Corner,
  LAST_ROW,
  mapReferences,
  type Reference,
  referencesIn,
  translate,
} from './formula.ts';
import { type Link, linksOf, pointsAt } from './links.ts';
import { hasContent } from './row.ts';
import type { Worksheet } from './worksheet.ts';

export interface NewRows {
  /** The first of the rows that are there. It is `at` when there are none. */
  first: number;
  /** The first new row. */
  at: number;
  count: number;
  /** The columns that we write. */
  own: Set<number>;
  /** `own`, and the columns that adjoin them. All others are beside the rows, and no part of them. */
  region: Set<number>;
}

export function insertRows(book: Book, sheet: Worksheet, rows: NewRows): void {
  new Insertion(sheet, rows, linksOf(book)).apply();
}

class Insertion {
  readonly #sheet: Worksheet;
  readonly #rows: NewRows;
  readonly #links: Link[];
  /** What moves down. Only the `region` does where whole rows would cut through a table beside it. */
  readonly #shift: 'nothing' | 'region' | 'rows';

  constructor(sheet: Worksheet, rows: NewRows, links: Link[]) {
    this.#sheet = sheet;
    this.#rows = rows;
    this.#links = links;
    const pins = links
      .filter(({ kind, home }) => kind === 'pin' && home === sheet.key)
      .flatMap(({ text }) => referencesIn(text).map(boundsOf))
      .filter((pin) => pin.bottom >= rows.at && this.#meetsRegion(pin));
    const leavesRegion = ({ left, right }: Bounds): boolean => !rows.region.has(left) || !rows.region.has(right);
    const isBlocked = pins.some(({ top }) => top <= rows.at + rows.count) || this.#hasCellsInTheWay();
    this.#shift = !isBlocked ? 'nothing' : this.#hasTableBeside() && !pins.some(leavesRegion) ? 'region' : 'rows';
  }

  apply(): void {
    // All are worked out before any is written, since a formula is judged by the one above it.
    const texts = this.#links.map((link) => mapReferences(link.text, (reference) => this.#adjust(link, reference)));
    for (const [i, link] of this.#links.entries()) if (texts[i] !== link.text) link.write(texts[i] ?? link.text);
    if (this.#shift !== 'nothing') this.#shiftCells();
  }

  /** An empty row above a sum stays, so the row after the new ones must be free too. */
  #hasCellsInTheWay(): boolean {
    const { at, count, own, region } = this.#rows;
    for (let row = at; row <= at + count; row++) {
      for (const [column, cell] of this.#sheet.rows.get(row)?.cells ?? []) {
        if (!region.has(column) || !hasContent(cell)) continue;
        // A formula that was filled down past the last row is waiting for the new ones.
        const above = this.#sheet.cellAt(row - 1, column)?.formula;
        if (own.has(column) || !above || translate(above.text, 1) !== cell.formula?.text) return true;
      }
    }
    return false;
  }

  #hasTableBeside(): boolean {
    const { at, region } = this.#rows;
    const below = this.#sheet.usedColumns(at);
    return [...this.#sheet.usedColumns(1, at - 1)].some((column) => !region.has(column) && below.has(column));
  }

  #meetsRegion({ left, right }: Bounds): boolean {
    return [...this.#rows.region].some((column) => left <= column && column <= right);
  }

  #adjust(link: Link, reference: Reference): Reference | undefined {
    const { start, end = start } = reference;
    if (!pointsAt(this.#sheet, link, reference) || !start.row || !end.row) return undefined;
    const { at, count } = this.#rows;
    const bounds = boundsOf(reference);
    const moves = this.#shift === 'rows' || (this.#shift === 'region' && this.#meetsRegion(bounds));
    const moved = (row: number): number => (moves && row >= at ? Math.min(row + count, LAST_ROW) : row);
    const top = moved(bounds.top);
    const bottom = Math.max(moved(bounds.bottom), this.#growsWithOthers(link, reference) ? at + count - 1 : 0);
    if (top === bounds.top && bottom === bounds.bottom) return undefined;
    const inRow = (corner: Corner, row: number): Corner => ({ ...corner, row });
    return { start: inRow(start, top), end: reference.end || bottom > top ? inRow(end, bottom) : undefined };
  }

  /** `SUMIFS` and its like need ranges of one height, so one beside the rows grows with another that covers them. */
  #growsWithOthers(link: Link, reference: Reference): boolean {
    const { top, bottom } = boundsOf(reference);
    if (this.#grows(link, reference)) return true;
    if (!reference.end || this.#meetsRegion(boundsOf(reference))) return false;
    return referencesIn(link.text).some((other) => {
      const hasSameRows = boundsOf(other).top === top && boundsOf(other).bottom === bottom;
      return hasSameRows && pointsAt(this.#sheet, link, other) && this.#grows(link, other);
    });
  }

  #grows(link: Link, reference: Reference): boolean {
    const { first, at } = this.#rows;
    const last = at - 1;
    const bounds = boundsOf(reference);
    const { top, bottom, left, right } = bounds;
    if (link.kind === 'pin' || bottom < last || !this.#meetsRegion(bounds)) return false;
    if (link.kind === 'table') return top <= first;
    if (bottom < first) return false;
    if (link.kind === 'area') return top <= first;

    const { start, end } = reference;
    // With a single row, `B2:D2` is about that row, and `D2:D2` about all of them.
    if (!end || (top === bottom && left !== right)) return false;
    if (link.kind === 'rule') return top <= first && end.isRowAbsolute;
    const cell = link.home === this.#sheet.key ? link.cell : undefined;
    if (cell?.row === bottom && !end.isRowAbsolute && this.#isRunningTotal(cell, reference)) return false;
    // `D3:D$9` in row 3 is what remains from that row on, in each row of the column.
    return top <= first || (cell?.row === top && top <= last && !start.isRowAbsolute && end.isRowAbsolute);
  }

  /** In the last row, `SUM(D$2:D9)` covers all the rows, but means those up to its own. */
  #isRunningTotal({ row, column }: NonNullable<Link['cell']>, reference: Reference): boolean {
    const above = this.#sheet.cellAt(row - 1, column)?.formula;
    if (!above) return reference.start.isRowAbsolute && this.#rows.region.has(column);
    const { left } = boundsOf(reference);
    return referencesIn(above.text)
      .map(boundsOf)
      .some((it) => it.left === left && it.bottom === row - 1);
  }

  #shiftCells(): void {
    const { at, count, region } = this.#rows;
    const sheet = this.#sheet;
    const below = [...sheet.rows].filter(([number]) => number >= at).sort(([a], [b]) => b - a);
    for (const [number, row] of below) {
      const cells = [...row.cells].filter(([column]) => this.#shift === 'rows' || region.has(column));
      if (number + count > LAST_ROW) {
        if (!cells.some(([, cell]) => hasContent(cell))) continue;
        const cause = `New rows would push row ${number} off the end of the worksheet "${sheet.title}".`;
        throw new MurError('usage', cause, 'Move what it holds further up.');
      }
      for (const [, { formula }] of cells) if (formula?.group) formula.group.isSplit = true;
      sheet.extendDimension(number + count, 1);
      if (this.#shift === 'rows') {
        sheet.rows.delete(number);
        sheet.rows.set(number + count, row);
        continue;
      }
      for (const [column, cell] of cells) {
        row.cells.delete(column);
        sheet.ensureRow(number + count).cells.set(column, cell);
      }
    }
  }
}
