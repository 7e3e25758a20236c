// The arithmetic of a bill, which holds in every language. Amounts are in cents, and without their signs.
import type { ParsedDocument } from '../document.ts';
import { numberOf } from '../numbers.ts';
import type { Amount } from './amounts.ts';

export interface Sums {
  /** The sum of the lines just above it, as a total is of its items, or of a subtotal and its taxes. */
  ofLines: Set<number>;
  /** One of those lines, in a sum that is printed. */
  summands: Set<number>;
  /** An amount above it less the next, as after a discount. */
  reduced: Set<number>;
  /** A net amount plus its tax at a printed rate. */
  gross: Set<number>;
  net: Set<number>;
  tax: Set<number>;
  /** What was handed over, less the change. */
  settled: Set<number>;
  tendered: Set<number>;
}

/** How many lines a sum may span. The bound keeps the time linear. */
const MAX_LINES = 40;
/** How many amounts may lie between a tax and the amount that it is on. */
const TAX_REACH = 8;
const MAX_RATES = 8;
const MAX_TAX_RATE = 30;

export function sumsOf(amounts: Amount[], document: ParsedDocument): Sums {
  const column = amounts.filter(({ isLast, cents, isSuggested }) => isLast && cents && !isSuggested);
  return { ...columnSums(column), ...taxSums(amounts, ratesOf(document)), ...payments(column) };
}

function columnSums(column: Amount[]): Pick<Sums, 'ofLines' | 'summands' | 'reduced'> {
  const [ofLines, summands, reduced] = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (const [i, { cents, meaning }] of column.entries()) {
    if (meaning === 'paid' && column[i + 1]?.meaning === 'change' && column[i - 1]?.cents !== cents) continue;
    const above = column.slice(Math.max(0, i - MAX_LINES), i).reverse();
    let sum = 0;
    for (const [n, line] of above.entries()) {
      sum += line.number.isNegative || line.meaning === 'discount' ? -line.cents : line.cents;
      if (sum !== cents || !n) continue;
      ofLines.add(cents);
      for (const part of above.slice(0, n + 1)) (part.cents > cents ? reduced : summands).add(part.cents);
      break;
    }
  }
  return { ofLines, summands, reduced };
}

function ratesOf({ numbers }: ParsedDocument): number[] {
  const rates = numbers
    .filter(({ kind }) => kind === 'percent')
    .map(({ readings }) => Math.min(...readings.map(Number)));
  return [...new Set(rates)].filter((rate) => rate > 0 && rate <= MAX_TAX_RATE).slice(0, MAX_RATES);
}

function taxSums(amounts: Amount[], rates: number[]): Pick<Sums, 'gross' | 'net' | 'tax'> {
  const sums = { gross: new Set<number>(), net: new Set<number>(), tax: new Set<number>() };
  const printed = new Set(amounts.map(({ cents }) => cents));
  for (const [i, { cents: tax, isSuggested, meaning, number }] of amounts.entries()) {
    if (!tax || isSuggested || meaning === 'tip' || numberOf(number) < 0) continue;
    const isTaxOn = (net: number): boolean => rates.some((rate) => Math.abs((net * rate) / 100 - tax) <= 1);
    for (const { cents: other } of amounts.slice(Math.max(0, i - TAX_REACH), i + TAX_REACH)) {
      const isOnTop = other > tax && printed.has(other + tax) && (isTaxOn(other) || meaning === 'tax');
      const net = isOnTop ? other : isTaxOn(other - tax) ? other - tax : undefined;
      if (net === undefined) continue;
      sums.gross.add(net + tax);
      sums.net.add(net);
      sums.tax.add(tax);
    }
  }
  return sums;
}

/** Without labels, a round amount and then its difference from the one before are a payment and its change. */
function payments(column: Amount[]): Pick<Sums, 'settled' | 'tendered'> {
  const [settled, tendered] = [new Set<number>(), new Set<number>()];
  for (const [i, change] of column.entries()) {
    const [before, given] = [column[i - 2], column[i - 1]];
    if (!given || given.cents <= change.cents) continue;
    const isLabelled = change.meaning === 'change' || (change.tags.has('balance') && given.meaning === 'paid');
    const isRound = !change.meaning && given.cents % 500 === 0 && before?.cents === given.cents - change.cents;
    if (!isLabelled && !isRound) continue;
    settled.add(given.cents - change.cents);
    tendered.add(given.cents);
  }
  return { settled, tendered };
}
