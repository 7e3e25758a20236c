// The parts of a bill's total: a tax, a tip, a discount and the like.
import { describePlace, type LocatedNumber, type ParsedDocument, textAt } from '../document.ts';
import type { Doubt } from '../doubt.ts';
import type { Field } from '../fields.ts';
import { hasWordsOf } from '../labels.ts';
import { numberOf } from '../numbers.ts';
import { labelledCandidates, type Proposal } from '../proposal.ts';
import { type Amount, amountsOf } from './amounts.ts';
import { isBill, rankTotals } from './fitted.ts';
import type { AmountSubject } from './subjects.ts';
import { sumsOf } from './sums.ts';

/** "Ground shipping" is shipping, but a longer label is the name of an item. */
const MAX_UNKNOWN_WORDS = 3;

export function proposePart({ name }: Field, subject: AmountSubject, document: ParsedDocument): Proposal {
  const amounts = amountsOf(document);
  const hasCents = amounts.some(({ number }) => number.kind === 'money');
  const isOwn = (it: Amount): boolean =>
    it.meaning === subject &&
    it.unknown.length <= MAX_UNKNOWN_WORDS &&
    !it.isSuggested &&
    (it.number.kind === 'money' || !hasCents);
  const remoteness = ({ number: { label }, isInTable }: Amount): number =>
    2 * Number(isInTable || label.isAbove) + Number(!hasWordsOf(name, label.words));
  const own = narrowed(amounts.filter(isOwn), name).sort((a, b) => remoteness(a) - remoteness(b));
  const read = (number: LocatedNumber): number =>
    subject === 'discount' ? Math.abs(numberOf(number)) : numberOf(number);
  const [best] = own;
  if (!best) return unlabelledPart(subject, document);

  const candidates = labelledCandidates(
    own.map(({ number }) => number),
    read,
  );
  const rival = own.find((it) => it.cents !== best.cents && !it.isInTable);
  if (rival && subject === 'tax') return { candidates, doubt: { kind: 'one-of-several', text: textAt(rival.number) } };
  if (rival) return { candidates, doubt: { kind: 'rival', text: textAt(rival.number) } };
  const total = rankTotals(document).ranked[0]?.item;
  const isTooLarge = (subject === 'tip' || subject === 'tax') && total && total !== best && best.cents >= total.cents;
  return { candidates, doubt: isTooLarge ? { kind: 'not-below-total' } : undefined };
}

/** Of several lines, those that have the field's very words, such as "GST". Failing that, their sum if it is printed. */
function narrowed(own: Amount[], name: string): Amount[] {
  const sums = own.filter(({ tags, isInTable }) => tags.has('total') && !isInTable);
  const named = own.filter(({ number }) => hasWordsOf(name, number.label.words));
  const namedSums = named.filter((it) => sums.includes(it));
  return [namedSums, name === 'tax' ? [] : named, sums].find(({ length }) => length) ?? own;
}

/** No label says so, but the label may be in a language that the vocabulary lacks. */
function unlabelledPart(subject: AmountSubject, document: ParsedDocument): Proposal {
  const total = isBill(document) ? rankTotals(document).ranked[0]?.item : undefined;
  // A ticket may print its price without a label, but nothing prints a tip so.
  if (!total) return { candidates: [], isAbsent: subject === 'tip' };
  const amounts = amountsOf(document);
  const sums = sumsOf(amounts, document);
  const unknown = amounts.filter((it) => !it.meaning && it.cents && it.cents < total.cents && !it.isSuggested);
  const bySums = subject === 'tax' ? sums.tax : subject === 'subtotal' ? sums.net : undefined;
  const summed = unknown.findLast(({ cents }) => bySums?.has(cents));
  if (summed) {
    const candidate = { place: summed.number, value: numberOf(summed.number), isLabelled: false, odds: 1 };
    return { candidates: [candidate], doubt: { kind: 'by-sums' } };
  }
  // Between a subtotal and the total, a line is no item. Where the total's own label is unknown, any line may be meant.
  const [from, to] = [amounts.findIndex(({ meaning }) => meaning === 'subtotal'), amounts.indexOf(total)];
  const isForeign = !amounts.some(({ meaning }) => meaning);
  const between = amounts.slice(from >= 0 ? from : isForeign ? 0 : to, to);
  const unexplained =
    amounts.find(({ meaning, tags }) => !meaning && tags.has(subject)) ??
    between.findLast((it) => unknown.includes(it) && !sums.tax.has(it.cents) && it.number.label.words);
  const doubt: Doubt | undefined = unexplained && {
    kind: 'maybe-omitted',
    text: describePlace(unexplained.number).text ?? '',
  };
  return { candidates: [], isAbsent: true, doubt };
}
