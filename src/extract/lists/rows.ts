// The printed rows that a list may come from: those of tables with headings, and single lines.
import { type Region, union } from '../../image/geometry.ts';
import type { Line } from '../../media/lines/line.ts';
import type { Segment } from '../../media/segment.ts';
import { type NumberInText, numberOf, numbersIn } from '../numbers.ts';
import { readLabel } from './vocabulary.ts';

export interface ListPage {
  page: number;
  lines: Line[];
  fromPixels: boolean;
}

export interface Row<Page extends ListPage = ListPage> {
  page: Page;
  cells: Segment[];
}

/** An amount with the words before it. */
export interface Entry<Page extends ListPage = ListPage> {
  row: Row<Page>;
  label: string;
  amount: number;
}

/** Printed items that belong together. */
export interface Listing<Page extends ListPage = ListPage> {
  /** One for each cell of a row. Those of a till receipt are ours. */
  headings: string[];
  /** Without sums, taxes and balances that are carried forward. */
  items: Row<Page>[];
  /** The lines that it was read from. */
  lines: Set<Line>;
  /** The subtotals and totals that are printed with all of its items. */
  sums: Entry<Page>[];
  /** Taxes, discounts and charges, which a sum may hold and a list may lack. */
  extras: number[];
}

/** After the amount, a till may print a currency and the code of a tax rate. */
const AFTER_AMOUNT = /^[\s)-]*(?:\p{Sc}|\p{L}{2,3}\.?)?\s*(?:[\p{L}*#]{1,3}|\d)?$/u;

export function textOfRow({ cells }: Row): string {
  return cells.flatMap(({ text }) => text || []).join(' ');
}

export function boxOfRow({ cells }: Row): Region {
  return cells.map(({ box }) => box).reduce(union);
}

/** Without parts of dates and codes. Of `1 200.00`, the whole and not its halves. */
export function numbersOf(text: string, page: ListPage): NumberInText[] {
  const numbers = numbersIn(text, page).filter(({ kind }) => kind !== 'part');
  return numbers.filter((it, i) => it.start !== numbers[i - 1]?.start);
}

/** The amount of money that a line ends in. */
export function closingAmount(text: string, page: ListPage): NumberInText | undefined {
  const last = numbersOf(text, page).findLast(({ kind }) => kind === 'money');
  // A price after `@` is that of one piece, and one in brackets right after a word belongs to the name.
  if (last && /(?:@ ?|\p{L}\()$/u.test(text.slice(0, last.start))) return undefined;
  return last && AFTER_AMOUNT.test(text.slice(last.end)) ? last : undefined;
}

export function entryOf<Page extends ListPage>({ text, phrases }: Line, page: Page): Entry<Page> | undefined {
  const amount = closingAmount(text, page);
  if (!amount) return undefined;
  // Other text may stand to the left of a sum.
  const before = text.slice(0, amount.start);
  const label = before.split('  ').findLast((it) => /\p{L}{5}/u.test(it)) ?? before;
  return { row: { page, cells: phrases }, label, amount: signed(numberOf(amount), label) };
}

/** A discount is often printed without its minus. */
export function signed(amount: number, label: string): number {
  const { kind, isCertain } = readLabel(label);
  return kind === 'discount' && isCertain ? -Math.abs(amount) : amount;
}
