// Tells items from their sums, by the labels that we know and by what adds up in any language.
import type { Entry, Listing, ListPage } from './rows.ts';
import { readLabel } from './vocabulary.ts';

/** The most that is tried in every combination. With more, some would fit by chance. */
const MAX_EXTRAS = 5;
/** In percent. */
const MAX_TAX_RATE = 27;

export interface Sorted<Page extends ListPage> extends Pick<Listing<Page>, 'sums' | 'extras'> {
  /** The indexes of the entries that are items. */
  items: number[];
}

export function sumOf(amounts: number[]): number {
  return Number(amounts.reduce((sum, amount) => sum + amount, 0).toFixed(6));
}

export function isSameAmount(a: number, b: number): boolean {
  return Math.abs(Math.abs(a) - Math.abs(b)) < 0.005;
}

/**
 * `entries` are the rows with an amount, in order. One that `isItem`, as by a count or a date of its own, is never
 * taken for a sum. One that `isBelow` the table is never taken for an item.
 */
export function sortEntries<Page extends ListPage>(
  entries: (Entry<Page> & { isItem?: boolean; isBelow?: boolean })[],
): Sorted<Page> {
  const sorted: Sorted<Page> = { items: [], sums: [], extras: [] };
  let [total, section, count] = [0, 0, 0];
  let isClosed = false;
  for (const [i, entry] of entries.entries()) {
    const { amount, label, isItem, isBelow } = entry;
    const { kind, isCertain } = readLabel(label);
    const addsUp = count > 0 && (isSameAmount(amount, section) || isSameAmount(amount, total));
    const isSum =
      kind === 'sum'
        ? isCertain || addsUp || isBelow
        : addsUp && (kind ? kind === 'payment' && isCertain : count > 1 && !isInLaterSum(total, entries.slice(i)));
    const isAfter = isBelow || (isClosed && !isItem && !startsSection(total, entries.slice(i)));
    if (isSum && !isItem) {
      sorted.sums.push(entry);
      [section, count, isClosed] = [0, 0, true];
    } else if (isAfter || (!isItem && isCertain && kind !== 'discount' && kind !== 'charge')) {
      if (kind === 'tax' || kind === 'charge' || kind === 'discount') sorted.extras.push(amount);
    } else {
      if (kind === 'discount' || kind === 'charge' || amount < 0) sorted.extras.push(amount);
      // The sum of an earlier section is not that of all the items.
      sorted.sums.length = 0;
      sorted.items.push(i);
      [total, section, count, isClosed] = [total + amount, section + amount, count + 1, false];
    }
  }
  const last = entries[sorted.items.at(-1) ?? -1];
  if (last && !last.isItem && isTaxOn(total - last.amount, last.amount)) sorted.extras.push(last.amount);
  return sorted;
}

/** An item may cost as much as all before it, which add up to `total`. A later sum then holds it too. */
function isInLaterSum(total: number, entries: Entry[]): boolean {
  let running = total;
  return entries.some(({ amount, label }, i) => {
    const isSum = i > 0 && isSameAmount(amount, running) && readLabel(label).kind !== 'payment';
    running += amount;
    return isSum;
  });
}

/** Whether these entries are further items: the next sum adds them up, and a later one all items, with `total`. */
function startsSection(total: number, entries: Entry[]): boolean {
  const end = entries.findIndex(({ label }) => readLabel(label).kind !== undefined);
  const [sum, ...later] = entries.slice(end);
  if (end < 1 || !sum || readLabel(sum.label).kind !== 'sum') return false;
  const section = sumOf(entries.slice(0, end).map(({ amount }) => amount));
  // A summary by tax rates has a total too, but nothing adds that to the items.
  const isInTotal = later.some(({ amount }) => amount >= total + section - 0.005);
  return isSameAmount(total + section, sum.amount) || (isSameAmount(section, sum.amount) && isInTotal);
}

/** A last row that is a whole percentage of the others may be a tax, in a language that we do not know. */
function isTaxOn(net: number, tax: number): boolean {
  const rate = Math.round((100 * tax) / net);
  return rate > 0 && rate <= MAX_TAX_RATE && Math.abs((net * rate) / 100 - tax) <= 0.005;
}

/** Whether `sum`, alone or with some of the extras, is one of the printed sums. */
export function addsUp(sum: number, { sums, extras }: Pick<Listing, 'sums' | 'extras'>): boolean {
  const subsets = extras.slice(0, MAX_EXTRAS).reduce((all, extra) => all.flatMap((it) => [it, it + extra]), [0]);
  const additions = [...subsets, sumOf(extras), sumOf(extras.filter((extra) => extra < 0))];
  return sums.some(({ amount }) => additions.some((added) => isSameAmount(sum + added, amount)));
}
