// What points at a worksheet's rows by their numbers: formulas, merges, dropdowns, coloured ranges and pictures.
import { insertRows as insertCells } from 'hucre';
import type { Sheet, Workbook } from 'hucre/xlsx';

/** A string, which is passed over; or a cell or a range, perhaps after its worksheet's title. */
const REFERENCE =
  /"[^"]*"|(?<![\p{L}\d_.\]])(?:('(?:[^']|'')+'|[\p{L}\d_.]+)!)?(\$?[A-Z]{1,3}\$?)(\d+)(?:(:\$?[A-Z]{1,3}\$?)(\d+))?(?![\p{L}\d_(!'])/gu;
const LAST_ROW = 1_048_576;

/** Its first row and its last, from 0. */
type Span = [number, number];

/** `at` counts from 0. The library leaves formulas as they are, and garbles a rule that has several ranges. */
export function insertRows(book: Workbook, sheet: Sheet, at: number, count: number): void {
  const { dataValidations, conditionalRules } = sheet;
  Object.assign(sheet, { dataValidations: undefined, conditionalRules: undefined });
  insertCells(sheet, at, count);
  Object.assign(sheet, { dataValidations, conditionalRules });
  shiftReferences(book, sheet, at, count);
}

/** A range in a formula that ends just above the new rows grows over them, as a sum of the column should. */
export function shiftReferences(book: Workbook, grown: Sheet, at: number, count: number): void {
  const shifted = (formula: string, home?: Sheet, mayGrow = true): string =>
    formula.replace(REFERENCE, (whole, title?: string, column?: string, first?: string, to?: string, last?: string) => {
      if (!column || !isOn(grown, title, home)) return whole;
      const [top, bottom] = [Number(first), Number(last)];
      const start = `${title ? `${title}!` : ''}${column}${top > at ? top + count : top}`;
      if (!to) return start;
      const grows = bottom > at || (mayGrow && bottom === at && (top < bottom || to === `:${column}`));
      return `${start}${to}${grows ? Math.min(bottom + count, LAST_ROW) : bottom}`;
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
    const moved = (text: string): string => shifted(text, sheet, false);
    for (const rule of rulesOf(sheet)) rule.range = moved(rule.range);
    for (const rule of sheet.dataValidations ?? []) {
      rule.formula1 &&= moved(rule.formula1);
      rule.formula2 &&= moved(rule.formula2);
    }
    for (const rule of sheet.conditionalRules ?? []) rule.formula &&= [rule.formula].flat().map(moved);
  }
  for (const named of book.namedRanges ?? []) named.range = shifted(named.range);
}

/** Whether anything is about only some of these rows, and so would be about others after they are sorted. */
export function isTiedWithin(book: Workbook, sheet: Sheet, first: number, last: number): boolean {
  const meets = ([top, bottom]: Span): boolean => top <= last && bottom >= first;
  const divides = (span: Span): boolean => meets(span) && (span[0] > first || span[1] < last);
  const pointsWithin = (text: string | undefined, home?: Sheet): boolean =>
    Array.from(text?.matchAll(REFERENCE) ?? []).some(
      ([, title, column, top, , bottom = top]) =>
        column && isOn(sheet, title, home) && divides([Number(top) - 1, Number(bottom) - 1]),
    );
  const drawings = [...(sheet.images ?? []), ...(sheet.textBoxes ?? [])];
  const ranges = [
    ...[...rulesOf(sheet), ...(sheet.tables ?? [])].map(({ range }) => range),
    ...(sheet.sparklines ?? []).map(({ location }) => location),
    ...(sheet.threadedComments ?? []).map(({ ref }) => ref),
  ];
  return Boolean(
    sheet.merges?.some(({ startRow, endRow }) => meets([startRow, endRow])) ||
      drawings.some(({ anchor: { from } }) => meets([from.row, from.row])) ||
      ranges.some((range) => pointsWithin(range, sheet)) ||
      book.namedRanges?.some(({ range }) => pointsWithin(range)) ||
      book.sheets.some((home) => [...(home.cells?.values() ?? [])].some(({ formula }) => pointsWithin(formula, home))),
  );
}

function rulesOf({ dataValidations = [], conditionalRules = [] }: Sheet): { range: string }[] {
  return [...dataValidations, ...conditionalRules];
}

/** Whether a reference with this title, in a formula at `home`, means the worksheet. */
function isOn(sheet: Sheet, title: string | undefined, home: Sheet | undefined): boolean {
  return title ? title.replace(/^'|'$/g, '').replaceAll("''", "'") === sheet.name : home === sheet;
}
