// Keeps a workbook's formulas pointing at the same cells when rows are inserted, which the library leaves undone.
import type { Sheet, Workbook } from 'hucre/xlsx';

/** A string, which is passed over; or a cell or a range, perhaps after its worksheet's title. */
const REFERENCE =
  /"[^"]*"|(?<![\p{L}\d_.\]])(?:('(?:[^']|'')+'|[\p{L}\d_.]+)!)?(\$?[A-Z]{1,3}\$?)(\d+)(?:(:\$?[A-Z]{1,3}\$?)(\d+))?(?![\p{L}\d_(!'])/gu;

/** `at` counts from 0. A range that ends just above the new rows grows over them, as a sum of the column should. */
export function shiftReferences(book: Workbook, grown: Sheet, at: number, count: number): void {
  const shifted = (formula: string, home?: Sheet, mayGrow = true): string =>
    formula.replace(REFERENCE, (whole, title?: string, column?: string, first?: string, to?: string, last?: string) => {
      const isThere = title ? title.replace(/^'|'$/g, '').replaceAll("''", "'") === grown.name : home === grown;
      if (!column || !isThere) return whole;
      const [top, bottom] = [Number(first), Number(last)];
      const start = `${title ? `${title}!` : ''}${column}${top > at ? top + count : top}`;
      if (!to) return start;
      const grows = bottom > at || (mayGrow && bottom === at && (top < bottom || to === `:${column}`));
      return `${start}${to}${grows ? bottom + count : bottom}`;
    });

  for (const sheet of book.sheets) {
    for (const [key, cell] of sheet.cells ?? []) {
      if (!cell.formula) continue;
      // A running sum in the last row is about the rows up to its own.
      const formula = shifted(cell.formula, sheet, sheet !== grown || Number.parseInt(key, 10) !== at - 1);
      if (formula !== cell.formula) cell.formulaResult = undefined;
      cell.formula = formula;
      cell.formulaRef &&= shifted(cell.formulaRef, sheet, false);
    }
  }
  for (const named of book.namedRanges ?? []) named.range = shifted(named.range);
}
