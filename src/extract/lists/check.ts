// Checks a list of rows in an answer against the document's rows, columns and sums. It changes no value.
import { isObject } from '../../base/json-schema.ts';
import { enclosing, type Region } from '../../image/geometry.ts';
import { figureKindOf, isPlaceholder } from '../../media/lines/tables/figures.ts';
import { asNumber, numberOf } from '../numbers.ts';
import type { ListDoubt } from './doubt.ts';
import { columnsOf } from './headings.ts';
import { type Candidate, candidatesIn, formsOfValue, holds, type Pair, pairRows, resembles } from './pairing.ts';
import { bestListing, isSignedByColumn, type ListField } from './read.ts';
import { boxOfRow, closingAmount, type Listing, type ListPage, type Row, textOfRow } from './rows.ts';
import { addsUp, sumOf } from './sums.ts';
import { type TableListing, tableListings, unjoinedRow } from './tables.ts';
import { tillListings } from './till.ts';
import { roleOf } from './vocabulary.ts';

export interface Finding<Page> {
  page: Page;
  /** The cell that has the value, or should have it. Without such a cell, the row. */
  box: Region;
  /** The row. */
  text: string;
  /** Without one, the value is in its own row and column. Its sign, and the order of a date, are not checked. */
  doubt?: ListDoubt;
  /** The value is negative because its column is that of money paid out. */
  isSignedByColumn?: true;
}

export interface ListFindings<Page> {
  /** For each item, by the keys of its values. A value that the rows say nothing of has none. */
  values: Map<string, Finding<Page>>[];
  /** What speaks against the list as a whole. */
  list?: Finding<Page> & { doubt: ListDoubt };
}

type Item = Record<string, unknown>;

/** `pages` are those of all documents. `fields` are needed only to tell what an empty list should have had. */
export function checkList<Page extends ListPage>(
  list: unknown[],
  pages: Page[],
  fields: ListField[] = [],
): ListFindings<Page> {
  const items = list.map((item): Item => (isObject(item) ? item : {}));
  const tables = tableListings(pages);
  const tills = tillListings(pages);
  if (!items.length) {
    const rows = bestListing(fields, [...tables, ...tills.filter(({ sums }) => sums.length)])?.listing.items;
    return { values: [], list: missingRows(rows ?? []) };
  }

  const forms = items.map((item) => Object.values(item).flatMap((value) => formsOfValue(value) ?? []));
  const pairs = pairRows(forms, candidatesIn(pages, tables));
  const keys = [...new Set(items.flatMap(Object.keys))];
  const columns = new Map(
    tables.map(({ headings, roles }) => {
      const ownColumns = (key: string): number[] =>
        columnsOf(
          key,
          headings,
          keys.filter((it) => it !== key),
          roles,
        );
      return [headings, new Map(keys.map((key) => [key, ownColumns(key)]))];
    }),
  );
  const values = items.map((item, i) => {
    const pair = pairs[i];
    const findings = Object.entries(item).flatMap(([key, value]) => {
      const finding = pair && checkValue(key, value, pair, columns.get(pair.row.table?.headings ?? []) ?? new Map());
      return finding ? [[key, finding] as const] : [];
    });
    return new Map(findings);
  });

  const rows = pairs.flatMap((pair) => pair?.row ?? []);
  const sources = new Set<unknown>(rows.map(({ source }) => source));
  const table = tables.find((it) => 2 * rows.filter((row) => row.table === it).length > rows.length);
  // Most of a long list's rows may be on the pages that were not joined.
  const begun = table ?? tables.find((it) => it.isStatement && rows.some((row) => row.table === it));
  const unjoined = begun && unjoinedRow(begun, tables, pages);
  if (unjoined) return { values, list: findingAt(unjoined, { kind: 'unjoined-rows', page: unjoined.page.page }) };
  if (table?.isStatement)
    return { values, list: missingRows(expected(table.items, keys, table).filter((row) => !sources.has(row))) };
  const listings = table ? [table] : tills.filter(({ lines }) => [...lines].some((line) => sources.has(line)));
  return { values, list: wrongSum([...possibleSums(items, keys), ...lineTotals(rows, keys)], listings) };
}

/** `columns` has each field's own. */
function checkValue<Page extends ListPage>(
  key: string,
  value: unknown,
  { row, isRepeated }: Pair<Page>,
  columns: Map<string, number[]>,
): Finding<Page> | undefined {
  const { page, cells, forms, table } = row;
  const own = columns.get(key) ?? [];
  const printed = { page, cells: cells.slice(0, row.own) };
  const at = (column: number | undefined, doubt?: ListDoubt): Finding<Page> => ({
    page,
    box: enclosing(cells[column ?? -1]?.box ?? boxOfRow(printed)),
    text: textOfRow(printed),
    ...(doubt && { doubt }),
  });
  if (value === null || value === '') {
    const column = table ? filledColumn(row, own) : amountOfLine(row, key);
    return column === undefined ? undefined : at(column, { kind: 'filled-cell', text: cells[column]?.text ?? '' });
  }
  const wanted = formsOfValue(value);
  if (!wanted) return undefined;

  const name = cells[forms.findIndex(({ letters }) => /\p{L}{3}/u.test(letters))]?.text ?? textOfRow(printed);
  const holding = [...forms.keys()].filter((column) => forms[column] && holds(forms[column], wanted));
  const [first] = holding;
  if (first === undefined) {
    // The figures of a name that has a row to itself are in a row nearby.
    if (table && !cells.some(({ text }) => figureKindOf(text)) && wanted.figures.length) return undefined;
    const isName = !wanted.figures.length;
    const isNear =
      forms.some((cell) => resembles(cell, wanted)) || (isName && (!table || row.letters.includes(wanted.letters)));
    return isNear ? undefined : at(own[0], { kind: 'other-row', row: name });
  }
  const isOthers = (column: number): boolean => [...columns.values()].some((some) => some[0] === column);
  // Words may run into the next column, and a column whose heading we do not know may be the field's own.
  const column =
    own.find((it) => holding.includes(it)) ??
    holding.find((it) => (own.length ? !wanted.figures.length && !isOthers(it) : !isOthers(it) || !isWhole(row, it)));
  if (column === undefined) return at(first, { kind: 'other-column', heading: table?.headings[first] ?? '' });
  if (isRepeated) return at(column, { kind: 'repeated-row', row: name });
  const isSigned = isSignedByColumn(key, table?.roles[column]);
  return { ...at(column), ...(isSigned && { isSignedByColumn: true }) };
}

/** The cell is one figure, and so holds no value of another field, as a description may hold a count. */
function isWhole({ cells }: Row, column: number): boolean {
  return asNumber(cells[column]?.text ?? '') !== undefined;
}

function filledColumn({ cells }: Row, own: number[]): number | undefined {
  // A statement may print 0.00 in the column that does not apply.
  const isFilled = (text = ''): boolean => text !== '' && !isPlaceholder(text) && !/^\W*0[.,]00\W*$/.test(text);
  return own.find((column) => isFilled(cells[column]?.text));
}

function amountOfLine({ cells, own, page }: Candidate<ListPage>, key: string): number | undefined {
  const column = cells.slice(0, own).findLastIndex(({ text }) => closingAmount(text, page));
  return column >= 0 && ['amount', 'price'].includes(roleOf(key) ?? '') ? column : undefined;
}

/** A list of only what was paid out need not have the rows of what was paid in. */
function expected<Page extends ListPage>(
  rows: Row<Page>[],
  keys: string[],
  { headings, roles }: TableListing<Page>,
): Row<Page>[] {
  const isMoney = (column: number): boolean => !['date', 'description', 'code'].includes(roles[column] ?? '');
  const asked = keys.flatMap((key) => columnsOf(key, headings, [], roles)).filter(isMoney);
  return asked.length ? rows.filter((row) => filledColumn(row, asked) !== undefined) : rows;
}

function missingRows<Page extends ListPage>([first, ...others]: Row<Page>[]): ListFindings<Page>['list'] {
  return first && findingAt(first, { kind: 'missing-rows', count: others.length + 1, first: textOfRow(first) });
}

function wrongSum<Page extends ListPage>(sums: number[], listings: Listing<Page>[]): ListFindings<Page>['list'] {
  const [sum] = sums;
  const [printed] = listings.flatMap((listing) => listing.sums);
  if (sum === undefined || !printed || listings.some((listing) => sums.some((it) => addsUp(it, listing))))
    return undefined;
  return findingAt(printed.row, { kind: 'wrong-sum', sum, printed: printed.amount });
}

function findingAt<Page extends ListPage>(row: Row<Page>, doubt: ListDoubt): ListFindings<Page>['list'] {
  return { page: row.page, box: enclosing(boxOfRow(row)), text: textOfRow(row), doubt };
}

/** Of the line totals, or of the prices, each alone and times its count. None if the list has no money. */
function possibleSums(items: Item[], keys: string[]): number[] {
  const numberAt = (item: Item, key = ''): number | undefined => {
    const value = item[key];
    const number = typeof value === 'number' || typeof value === 'string' ? asNumber(value) : undefined;
    return number && numberOf(number);
  };
  const numeric = keys.filter((key) => items.some((item) => numberAt(item, key) !== undefined));
  const withRole = (role: string): string[] => numeric.filter((key) => roleOf(key) === role);
  const [count] = withRole('quantity');
  const plain = (key: string): number => sumOf(items.map((item) => numberAt(item, key) ?? 0));
  const times = (key: string): number =>
    sumOf(items.map((item) => (numberAt(item, key) ?? 0) * (numberAt(item, count) ?? 1)));
  if (withRole('amount').length) return withRole('amount').map(plain);
  return [
    ...withRole('price').flatMap((key) => [plain(key), times(key)]),
    ...(count ? withRole('unitPrice').map(times) : []),
  ];
}

/** Prices of single pieces without their counts add up to nothing, so the totals of their rows stand in for them. */
function lineTotals(rows: Candidate<ListPage>[], keys: string[]): number[] {
  const roles = keys.map(roleOf);
  if (!roles.includes('price') || roles.includes('amount')) return [];
  const totals = rows.map((row) => closingAmount(textOfRow({ ...row, cells: row.cells.slice(0, row.own) }), row.page));
  return [sumOf(totals.map((total) => (total ? numberOf(total) : 0)))];
}
