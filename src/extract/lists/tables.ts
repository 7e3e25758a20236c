// The listings of a document's tables.
import type { Line } from '../../media/lines/line.ts';
import { figureKindOf } from '../../media/lines/tables/figures.ts';
import { tablesOverPages } from '../../media/lines/tables/index.ts';
import { joinTables, type TablePart } from '../../text/joined-tables.ts';
import { datesIn } from '../dates.ts';
import { numberOf } from '../numbers.ts';
import { rolesOf } from './balance.ts';
import { type Entry, entryOf, type Listing, type ListPage, numbersOf, type Row, signed, textOfRow } from './rows.ts';
import { sortEntries } from './sums.ts';
import { type Role, readLabel, roleOf } from './vocabulary.ts';

export interface TableListing<Page extends ListPage> extends Listing<Page> {
  /** All rows under the header, with the sums. */
  rows: Row<Page>[];
  /** Of each column. The balance of a credit card rises with what is paid out, so these only check, and never read. */
  roles: (Role | undefined)[];
  /** It has columns for money in and out, or a balance. */
  isStatement: boolean;
}

/** How far below a table its sums may stand. */
const SUM_LINES = 12;

export function tableListings<Page extends ListPage>(pages: Page[]): TableListing<Page>[] {
  return joinTables(pages, tablesOverPages())
    .filter(([first]) => first?.table.hasHeader)
    .map(listingOf);
}

function listingOf<Page extends ListPage>(parts: TablePart<Page>[]): TableListing<Page> {
  const headings = parts[0]?.table.rows[0]?.map(({ text }) => text) ?? [];
  const rows = withNamesAbove(
    parts.flatMap(({ page, table }) => table.rows.slice(table.hasHeader ? 1 : 0).map((cells) => ({ page, cells }))),
  );
  const lines = new Set(parts.flatMap(({ page, table }) => page.lines.slice(table.start, table.end)));
  const roles = rolesOf(headings, rows);
  const isStatement = roles.includes('balance') || (roles.includes('debit') && roles.includes('credit'));
  const listing = { headings, roles, rows, lines, isStatement };
  const column = amountColumn(headings, rows);
  if (isStatement || column === undefined) {
    const isMoved = ({ cells }: Row): boolean =>
      cells.some(({ text }, i) => roles[i] !== 'balance' && figureKindOf(text) && figureKindOf(text) !== 'date');
    const items = rows.filter((row) => !isSummary(row) && (isStatement ? isMoved(row) : filledIn(row) > 1));
    return { ...listing, items, sums: [], extras: [] };
  }

  const priced = rows.filter((row) => amountIn(row, column) !== undefined);
  const entries = priced.map((row) => ({
    row,
    label: labelOf(row),
    amount: signed(amountIn(row, column) ?? 0, labelOf(row)),
    isItem: isItem(row, column) && !isSummary(row),
  }));
  const { items, sums, extras } = sortEntries([...entries, ...entriesBelow(parts)]);
  return { ...listing, items: items.flatMap((i) => priced[i] ?? []), sums, extras };
}

/** The first line after a table's page that looks like one of its rows, though it could not be given its columns. */
export function unjoinedRow<Page extends ListPage>(
  table: TableListing<Page>,
  tables: TableListing<Page>[],
  pages: Page[],
): Row<Page> | undefined {
  const [first, last] = [table.rows[0]?.page, table.rows.at(-1)?.page];
  if (!last || table.sums.length || !table.items.length) return undefined;
  const next = pages[pages.indexOf(last) + 1];
  const amountsIn = (text: string, page: Page): number =>
    numbersOf(text, page).filter(({ kind }) => kind === 'money').length;
  const least = table.items.reduce((min, row) => Math.min(min, amountsIn(textOfRow(row), row.page)), Infinity);
  const isDated = 2 * table.items.filter((row) => datesIn(textOfRow(row)).length).length > table.items.length;
  if (least < (isDated ? 1 : 2)) return undefined;
  // A page's heading may be taken for the header of the rows below it.
  const others = tables.filter((it) => it === table || !table.isStatement || it.headings.filter(roleOf).length > 1);
  const isRow = (line: Line, page: Page): boolean =>
    amountsIn(line.text, page) >= least &&
    (!isDated || datesIn(line.text).length > 0) &&
    !readLabel(line.text).isCertain &&
    !others.some(({ lines }) => lines.has(line));
  const rest = [...(last === first ? [] : [last]), ...(next?.page === last.page + 1 ? [next] : [])];
  return rest.flatMap((page) => page.lines.flatMap((it) => (isRow(it, page) ? { page, cells: it.phrases } : [])))[0];
}

/** The column of line totals: the last that is headed so, or else the last with amounts of money. */
export function amountColumn(headings: string[], rows: Row[]): number | undefined {
  const columns = [...headings.keys()].filter((column) => rows.some((row) => amountIn(row, column) !== undefined));
  const isMoney = (column: number): boolean =>
    [undefined, 'unitPrice'].includes(roleOf(headings[column] ?? '')) &&
    rows.some(({ cells, page }) => numbersOf(cells[column]?.text ?? '', page)[0]?.kind === 'money');
  const headed = (role: string): number | undefined => columns.findLast((it) => roleOf(headings[it] ?? '') === role);
  return headed('amount') ?? columns.findLast((it) => isMoney(it) || roleOf(headings[it] ?? '') === 'price');
}

function amountIn({ cells, page }: Row, column: number): number | undefined {
  const text = cells[column]?.text ?? '';
  const number = /\p{L}{4}/u.test(text) ? undefined : numbersOf(text, page).findLast(({ kind }) => kind !== 'percent');
  return number && numberOf(number);
}

function filledIn({ cells }: Row): number {
  return cells.filter(({ text }) => text).length;
}

/** The words nearest to the amounts. */
function labelOf({ cells }: Row): string {
  return (
    cells.findLast(
      ({ text }) => /\p{L}{4}|^\p{L}{2,3}\b/u.test(text) && !figureKindOf(text) && !/^\p{Lu}{2}$/u.test(text),
    )?.text ?? ''
  );
}

function isSummary(row: Row): boolean {
  const { kind, isCertain } = readLabel(labelOf(row));
  return isCertain && (kind === 'sum' || kind === 'carried');
}

/** A row with a count, a price or a date beside its amount. */
function isItem({ cells }: Row, column: number): boolean {
  return cells.some(({ text }, i) => i !== column && figureKindOf(text) && !text.includes('%'));
}

function entriesBelow<Page extends ListPage>(parts: TablePart<Page>[]): (Entry<Page> & { isBelow: true })[] {
  return parts.slice(-1).flatMap(({ page, table }) => {
    const lines = page.lines.slice(table.end, table.end + SUM_LINES);
    return lines.flatMap((line) => entryOf(line, page) ?? []).map((entry) => ({ ...entry, isBelow: true as const }));
  });
}

/** A narrow bill prints each name on a row of its own, above the row with its code and its figures. */
function withNamesAbove<Page extends ListPage>(rows: Row<Page>[]): Row<Page>[] {
  const isName = (row?: Row): boolean => row !== undefined && filledIn(row) === 1 && Boolean(row.cells[0]?.text);
  const hasFigures = (row?: Row): boolean => (row?.cells.filter(({ text }) => figureKindOf(text)).length ?? 0) > 1;
  const figured = [...rows.keys()].filter((i) => hasFigures(rows[i]));
  const isCode = (i: number): boolean => !/\p{L}{3}/u.test(rows[i]?.cells[0]?.text ?? '');
  const named = figured.filter((i) => isName(rows[i - 1]));
  const joined = new Set(named.length > 1 && 4 * named.length > 3 * figured.length ? named : named.filter(isCode));
  return rows.flatMap((row, i) => {
    const name = joined.has(i) ? rows[i - 1]?.cells[0] : undefined;
    return joined.has(i + 1) ? [] : name ? { ...row, cells: row.cells.with(0, name) } : row;
  });
}
