// Which of a bill's amounts is its total. Labels alone do not tell: many say "total", and some are in no known language.
import { distance } from 'fastest-levenshtein';
import { confidenceOf, type ParsedDocument, textAt, typeSizeOf, uncertaintyOf } from '../document.ts';
import { type Amount, amountsOf, isTotal } from './amounts.ts';
import type { Option, Ranked, Ranker } from './ranking.ts';
import { sumsOf } from './sums.ts';

/** Cash is rounded by no more cents than this. */
const MAX_ROUNDING = 5;
const UNSURE_DIGIT = 0.2;
/** A figure in a line of more words is part of a sentence. */
const MAX_LINE_WORDS = 6;

/** One option for each size of amount, at the place that says best that it is the total. */
export const totals: Ranker<Amount> = { optionsOf, winnerOf };

/** What is paid is the rounded sum. A label that says "total" gives way to the sums or to an amount that recurs, and never to mere size. */
function winnerOf(best: Ranked<Amount>, ranked: Ranked<Amount>[]): Ranked<Amount> {
  const rounded = ranked.find(
    ({ item, features }) => features.rounded && Math.abs(item.cents - best.item.cents) <= MAX_ROUNDING,
  );
  if (rounded && best.features.unrounded) return rounded;
  const meant = ranked.find((it) => isMisreadFor(best, it));
  if (meant) return meant;
  const labelled = ranked.filter(
    ({ item, features }) => features.labelledExactly && item.cents && !features.noCents && !features.lacksCents,
  );
  const settled = labelled.find(({ features }) => features.settled);
  if (settled && !best.features.settled && !best.features.recurs) return settled;
  // An item's name may have the word too.
  const isItem = best.features.reduced || best.features.summand;
  const stands = best.features.labelledExactly || best.checks.confirmed || (best.features.labelledTotal && !isItem);
  return stands ? best : (labelled[0] ?? best);
}

/** A lone amount with an unsure digit, where the sums or the payment have another digit. */
function isMisreadFor(lone: Ranked<Amount>, { item, features, checks }: Ranked<Amount>): boolean {
  const [own, other] = [String(lone.item.cents), String(item.cents)];
  const isBacked = checks.confirmed || (features.labelledPaid && !features.tendered);
  const isUnsure =
    !lone.checks.confirmed && Number(lone.features.unsureDigit) > Math.max(UNSURE_DIGIT, Number(features.unsureDigit));
  return Boolean(isBacked) && isUnsure && own.length === other.length && distance(own, other) === 1;
}

function optionsOf(document: ParsedDocument): Option<Amount>[] {
  const amounts = amountsOf(document);
  const sums = sumsOf(amounts, document);
  const bySize = new Map<number, Amount[]>();
  for (const amount of amounts) if (!bySize.get(amount.cents)?.push(amount)) bySize.set(amount.cents, [amount]);

  const money = amounts.filter((it) => it.number.kind === 'money' && !it.isSuggested && !isInSentence(it));
  const largestOf = (some: Amount[]): number => some.reduce((most, { cents }) => Math.max(most, cents), 0);
  const largest = largestOf(money.filter(({ cents }) => !sums.tendered.has(cents)));
  const labelled = money.filter((it) => isPlainTotal(it) && it.cents);
  const [largestLabelled, lastLabelled] = [largestOf(labelled), labelled.at(-1)];
  const subtotal = money.find(({ meaning, tags }) => meaning === 'subtotal' && !tags.has('previous'))?.cents ?? 0;
  const hasCents = money.some(({ cents, number }) => cents % 100 && number.page.fromPixels);
  const hasDiscount = money.some(({ meaning }) => meaning === 'discount');
  const hasRounding = money.some(({ meaning }) => meaning === 'rounding');
  const roundsTo = (from: number, to: number): boolean =>
    (hasRounding || labelled.some(({ cents }) => cents === to)) &&
    from % 5 !== 0 &&
    to % 5 === 0 &&
    Math.abs(from - to) <= MAX_ROUNDING &&
    bySize.has(from) &&
    bySize.has(to);
  const nearby = (cents: number): number[] =>
    Array.from({ length: 2 * MAX_ROUNDING + 1 }, (_, i) => cents - MAX_ROUNDING + i);

  return [...bySize].map(([cents, all]) => {
    const item = all.reduce((best, it) => (fitness(it) > fitness(best) ? it : best));
    const has = (test: (amount: Amount) => boolean): boolean => all.some(test);
    const isOnly = (test: (amount: Amount) => boolean): boolean => all.every(test);
    const addsUp = sums.ofLines.has(cents) || sums.gross.has(cents) || sums.settled.has(cents);
    const isBelowSubtotal = cents + MAX_ROUNDING < subtotal && !hasDiscount;
    // What was handed over, less the change, comes to another amount.
    const isUnsettled = sums.settled.size > 0 && !nearby(cents).some((it) => sums.settled.has(it));
    const uncertainty = all.slice(0, 10).reduce((least, { number }) => Math.min(least, uncertaintyOf(number)), 1);
    const features = {
      bias: 1,
      labelledTotal: has(isPlainTotal),
      labelledFinal: has((it) => it.meaning === 'final' && !it.isInTable),
      labelledExactly: has((it) => isPlainTotal(it) && !it.unknown.length),
      labelledLoosely: has(isTotal) && (!labelled.length || has(isPlainTotal)),
      labelledBesideTotal: has(isTotal) && labelled.length > 0 && !has(isPlainTotal),
      labelledPaid: has(({ meaning }) => meaning === 'paid'),
      labelledPrice: has(({ meaning, tags }) => !meaning && (tags.has('price') || tags.has('balance'))),
      labelledSubtotal: has(({ meaning }) => meaning === 'subtotal'),
      labelledNet: has(({ tags }) => tags.has('net')),
      labelledPart: isOnly(
        (it) => Boolean(it.meaning) && !isTotal(it) && !['paid', 'subtotal'].includes(it.meaning ?? ''),
      ),
      lastTotal: lastLabelled?.cents === cents,
      largestTotal: labelled.length > 0 && cents >= largestLabelled - MAX_ROUNDING && has(isPlainTotal),
      aboveEveryTotal: labelled.length > 0 && cents > largestLabelled + MAX_ROUNDING,
      largest: Math.abs(cents - largest) <= MAX_ROUNDING,
      shareOfLargest: Math.min(1, cents / (largest || 1)),
      onlyAmount: bySize.size === 1,
      recurs: Math.log(Math.min(all.filter(({ number }) => !number.isMended).length || 1, 5)),
      unsureDigit: uncertainty,
      sumOfLines: sums.ofLines.has(cents),
      summand: sums.summands.has(cents),
      reduced: sums.reduced.has(cents),
      gross: sums.gross.has(cents),
      net: sums.net.has(cents),
      tax: sums.tax.has(cents),
      settled: sums.settled.has(cents),
      unsettled: isUnsettled,
      tendered: sums.tendered.has(cents),
      rounded: nearby(cents).some((from) => roundsTo(from, cents)),
      unrounded: nearby(cents).some((to) => roundsTo(cents, to)),
      belowSubtotal: isBelowSubtotal,
      typeSize: Math.min(1, Math.max(0, ...all.slice(0, 10).map(({ number }) => Math.log2(typeSizeOf(number))))),
      hasCurrency: has(({ number }) => Boolean(number.hasCurrency)),
      noCents: isOnly(({ number }) => number.kind !== 'money'),
      lacksCents: hasCents && !has(({ number }) => /\D\d\d$/.test(textAt(number))),
      mended: isOnly(({ number }) => Boolean(number.isMended)),
      neverLast: isOnly(({ isLast }) => !isLast),
      inTable: isOnly(({ isInTable }) => isInTable),
      inSentence: isOnly(isInSentence),
      suggested: isOnly(({ isSuggested }) => isSuggested),
      laterPage: isOnly(({ number }) => number.page !== document.pages[0]),
      zero: !cents,
    };
    const confirmed = addsUp || all.length > 1;
    const checks = {
      confirmed,
      labelled: has(isTotal),
      unsureDigit: confirmed ? 0 : 2 * uncertainty,
    };
    return { item, features, checks };
  });
}

/** Its own label calls it the total, and not merely an amount. */
export function isPlainTotal(amount: Amount): boolean {
  const { meaning, tags, isInTable, number } = amount;
  const isNamed = meaning === 'final' || (meaning === 'total' && tags.has('total'));
  return isNamed && !isInTable && !amount.isSuggested && !(number.label.isAbove && number.label.isHeading);
}

function fitness(amount: Amount): number {
  const { meaning, number } = amount;
  const byLabel = isPlainTotal(amount) ? 8 : isTotal(amount) ? 6 : meaning === 'paid' ? 2 : meaning ? 0 : 4;
  return byLabel - 3 * Number(Boolean(number.isMended)) - Number(number.isNegative) + confidenceOf(number);
}

function isInSentence({ number: { page, pieces } }: Amount): boolean {
  const phrases = page.lines[pieces[0].line]?.phrases ?? [];
  return phrases.length === 1 && (phrases[0]?.words.length ?? 0) > MAX_LINE_WORDS;
}
