// Reads a list of rows, such as `lines[description, price:number]`, from a document's table or till receipt.
import { figureKindOf, isPlaceholder } from '../../media/lines/tables/figures.ts';
import { datesIn, daysOf } from '../dates.ts';
import { numberOf } from '../numbers.ts';
import type { DateOrder } from '../result.ts';
import { columnsOf } from './headings.ts';
import { type Listing, type ListPage, numbersOf, type Row } from './rows.ts';
import { addsUp, sumOf } from './sums.ts';
import { amountColumn, tableListings } from './tables.ts';
import { tillListings } from './till.ts';
import { type Role, readLabel, roleOf } from './vocabulary.ts';

export interface ListField {
  key: string;
  type: 'text' | 'number' | 'date';
}

export interface ListDocument<Page extends ListPage = ListPage> {
  pages: Page[];
  dateOrder?: DateOrder;
  /** Settles whether `1,250` has decimals. */
  decimalMark?: string;
}

export type ListRow = Record<string, string | number | null>;

/** A field that no column has is null. Gives `undefined` when no listing has most of the fields. */
export function readList(fields: ListField[], document: ListDocument): ListRow[] | undefined {
  const choice = bestListing(fields, [...tableListings(document.pages), ...tillListings(document.pages)]);
  return (
    choice &&
    withoutIncluded(choice.listing).map((row) =>
      Object.fromEntries(
        fields.map((field, i) => [field.key, cellValue(field, row, choice.columns[i] ?? [], choice.listing, document)]),
      ),
    )
  );
}

/** The one with the most fields, then one that adds up, then one with known headings, then the first. `columns` has those of each field. */
export function bestListing<Found extends Listing>(
  fields: ListField[],
  listings: Found[],
): { listing: Found; columns: number[][] } | undefined {
  const asksForTax = fields.some(({ key }) => roleOf(key) === 'tax');
  const choices = listings
    .filter((listing) => asksForTax || !isOfTaxes(listing))
    .map((listing) => {
      const columns = fields.map((field) => columnsToRead(field, fields, listing));
      const found = columns.filter((some) =>
        some.some((it) => listing.items.some(({ cells }) => cells[it]?.text)),
      ).length;
      const named = fields.filter((_, i) => columns[i]?.length).length;
      const isBalanced = addsUp(sumOf(amountsOf(listing)), listing);
      return {
        listing,
        columns,
        found,
        score: named + (isBalanced ? 0.5 : 0) + (listing.headings.some(roleOf) ? 0.25 : 0),
      };
    });
  return choices.filter(({ found }) => 2 * found > fields.length).sort((a, b) => b.score - a.score)[0];
}

/** The summary by tax rates at the foot of a bill. */
function isOfTaxes({ headings, items }: Listing): boolean {
  const roles = headings.map(roleOf);
  const isRate = ({ cells }: Row): boolean => readLabel(cells[0]?.text ?? '').kind === 'tax';
  const namesItems = roles.includes('description') || roles.includes('quantity') || roles.includes('date');
  const isShort = items.every(({ cells }) => cells.every(({ text }) => !/\p{L}{5}/u.test(text)));
  return items.every(isRate) || (roles.includes('tax') && !namesItems && (isShort || items.some(isRate)));
}

function amountsOf({ headings, items }: Listing): number[] {
  const column = amountColumn(headings, items) ?? -1;
  const numbers = items.map(({ cells, page }) => numbersOf(cells[column]?.text ?? '', page).at(-1));
  return numbers.map((number) => (number ? numberOf(number) : 0));
}

/** If the items exceed their sum by just one row's amount, that row is a part of another, such as a levy or a deposit. */
function withoutIncluded(listing: Listing): Row[] {
  const amounts = amountsOf(listing);
  const total = sumOf(amounts);
  if (addsUp(total, listing)) return listing.items;
  const rest = listing.items.filter((_, i) => !addsUp(total - (amounts[i] ?? 0), { ...listing, extras: [] }));
  return rest.length === amounts.length - 1 && rest.length > 1 ? rest : listing.items;
}

/** Under headings in a language that we do not know, a column's content shows what it is. */
function columnsToRead(field: ListField, fields: ListField[], { headings, items }: Listing): number[] {
  const siblings = fields.filter((it) => it !== field).map(({ key }) => key);
  const textsAt = (column: number): string[] => items.map(({ cells }) => cells[column]?.text ?? '');
  const lettersAt = (column: number): number => textsAt(column).join('').match(/\p{L}/gu)?.length ?? 0;
  const role = field.type === 'date' ? 'date' : roleOf(field.key);
  const own = columnsOf(field.key, headings, siblings);
  if (own.length) return role === 'description' ? own.sort((a, b) => lettersAt(b) - lettersAt(a)) : own;

  const unknown = [...headings.keys()].filter((column) => !roleOf(headings[column] ?? ''));
  if (role === 'date') return unknown.filter((column) => textsAt(column).some((text) => figureKindOf(text) === 'date'));
  if (role === 'description') {
    const worded = unknown.filter((column) => textsAt(column).some((text) => /\p{L}{3}/u.test(text)));
    return worded.sort((a, b) => lettersAt(b) - lettersAt(a)).slice(0, 1);
  }
  const amounts = role === 'amount' || role === 'price' ? amountColumn(headings, items) : undefined;
  return amounts === undefined ? [] : [amounts];
}

function cellValue(
  { key, type }: ListField,
  { cells, page }: Row,
  columns: number[],
  { headings }: Listing,
  { dateOrder, decimalMark }: ListDocument,
): ListRow[string] {
  const column = columns.find((it) => cells[it]?.text && !isPlaceholder(cells[it].text));
  const text = cells[column ?? -1]?.text;
  if (column === undefined || !text) return null;
  if (type === 'text') return text;
  if (type === 'date') return datesIn(text).flatMap((date) => daysOf(date, dateOrder))[0] ?? null;

  const numbers = numbersOf(text, page);
  const number = numbers.findLast(({ kind }) => kind === 'money') ?? numbers[0];
  if (!number) return null;
  const hasDecimals = decimalMark && text.slice(number.start, number.end).includes(decimalMark);
  const readings = hasDecimals ? [String(Math.min(...number.readings.map(Number)))] : number.readings;
  const value = numberOf({ ...number, readings });
  return isSignedByColumn(key, roleOf(headings[column] ?? '')) ? -Math.abs(value) : value;
}

/** One field for both columns of a statement has what was paid out as negative. */
export function isSignedByColumn(key: string, column: Role | undefined): boolean {
  return column === 'debit' && roleOf(key) === 'amount';
}
