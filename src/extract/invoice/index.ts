// The proposer for bills: receipts, invoices and tickets.
import { dayOf, describePlace, isStruck, type LocatedNumber, type ParsedDocument, textAt } from '../document.ts';
import type { Doubt } from '../doubt.ts';
import type { Field } from '../fields.ts';
import { hasWordsOf } from '../labels.ts';
import { numberOf } from '../numbers.ts';
import { type Candidate, labelledCandidates, type Proposal } from '../proposal.ts';
import { type Amount, amountsOf, isTotal } from './amounts.ts';
import { issueDates, meaningOfDate } from './issue-dates.ts';
import { checksOf, type Fitted, isSure, type Ranked, type Ranker, rank } from './ranking.ts';
import { sellers } from './sellers.ts';
import type { AmountSubject } from './subjects.ts';
import { sumsOf } from './sums.ts';
import { isPlainTotal, totals } from './totals.ts';
import WEIGHTS from './weights.json' with { type: 'json' };

/** A candidate with these odds against the likeliest is worth naming beside it. */
const RIVAL_ODDS = 0.15;
/** Without a label that says so, a document is a bill if it has a total this likely. */
const BILL_SHARE = 0.5;
const MAX_UNKNOWN_WORDS = 2;

interface Ranking<Item> {
  ranked: Ranked<Item>[];
  isSure: boolean;
}

function memoised<Item>(ranker: Ranker<Item>, fitted: Fitted): (document: ParsedDocument) => Ranking<Item> {
  const known = new WeakMap<ParsedDocument, Ranking<Item>>();
  return (document) => {
    const ranked = known.get(document)?.ranked ?? rank(ranker.optionsOf(document), fitted.rank, ranker);
    const ranking = known.get(document) ?? { ranked, isSure: isSure(checksOf(ranked, ranker), fitted) };
    known.set(document, ranking);
    return ranking;
  };
}

const rankTotals = memoised(totals, WEIGHTS.total);
const rankDates = memoised(issueDates, WEIGHTS.date);
const rankSellers = memoised(sellers, WEIGHTS.seller);

export function isBill(document: ParsedDocument): boolean {
  const isLabelled = (it: Amount): boolean => isTotal(it) || (it.meaning !== undefined && it.number.kind === 'money');
  return amountsOf(document).some(isLabelled) || (rankTotals(document).ranked[0]?.share ?? 0) >= BILL_SHARE;
}

function candidatesOf<Item>(ranked: Ranked<Item>[], read: (item: Item) => Omit<Candidate, 'odds'>): Candidate[] {
  return ranked.map(({ item, share }) => ({ ...read(item), odds: share / (ranked[0]?.share ?? 1) }));
}

/** Names the first rival, or else says that nothing confirms the likeliest. */
function doubtAmong(rivals: Candidate[], weak: Doubt): Doubt {
  const [rival] = rivals;
  return rival && rival.odds >= RIVAL_ODDS ? { kind: 'rival', text: textAt(rival.place) } : weak;
}

export function proposeSeller(document: ParsedDocument): Proposal {
  const { ranked, isSure } = rankSellers(document);
  const [best] = ranked;
  if (!best || best.score < 0) return { candidates: [], isAbsent: true, doubt: { kind: 'no-seller' } };
  const candidates = candidatesOf(ranked, ({ place, name }) => ({ place, value: name, isLabelled: false }));
  const rivals = candidates.filter((_, i) => !sellers.agree?.(best.item, ranked[i]?.item ?? best.item));
  return { candidates, doubt: isSure ? undefined : doubtAmong(rivals, { kind: 'weak-seller' }) };
}

export function proposeIssueDate(document: ParsedDocument): Proposal {
  const { ranked, isSure } = rankDates(document);
  const candidates = candidatesOf(
    ranked.filter(({ item }) => meaningOfDate(item) !== 'due'),
    (place) => ({
      place,
      value: dayOf(place, document),
      isLabelled: meaningOfDate(place) === 'issued' && !place.label.isHeading,
    }),
  );
  if (!candidates.length) return { candidates, isAbsent: isBill(document) };
  return { candidates, doubt: isSure ? undefined : doubtAmong(candidates.slice(1), { kind: 'weak-date' }) };
}

export function proposeDueDate(document: ParsedDocument): Proposal {
  const due = document.dates.filter((date) => meaningOfDate(date) === 'due' && !isStruck(date));
  return { candidates: labelledCandidates(due, (date) => dayOf(date, document)), isAbsent: isBill(document) };
}

export function proposeAmount(field: Field, subject: AmountSubject, document: ParsedDocument): Proposal {
  return subject === 'total' ? proposeTotal(field, document) : proposePart(field, subject, document);
}

function proposeTotal({ name }: Field, document: ParsedDocument): Proposal {
  if (!isBill(document)) return { candidates: [] };
  const { ranked, isSure } = rankTotals(document);
  const weighed = candidatesOf(ranked, (it) => ({
    place: it.number,
    // A payment is often printed with a minus.
    value: isTotal(it) ? numberOf(it.number) : Math.abs(numberOf(it.number)),
    isLabelled:
      it === ranked[0]?.item ? isTotal(it) : isPlainTotal(it) && it.number.kind === 'money' && !it.tags.has('net'),
  }));
  // "Amount due" is what stands under those words, though it be less than the total.
  const isNamed = (it: Amount): boolean =>
    name.includes(' ') && it.meaning === 'final' && it.number.label.words === name;
  const named = labelledCandidates(
    amountsOf(document)
      .filter(isNamed)
      .map((it) => it.number)
      .reverse(),
    numberOf,
  );
  const candidates = [...named, ...weighed];
  const [best] = candidates;
  if (!best) return { candidates };
  if (!best.value) return { candidates, doubt: { kind: 'zero-total' } };
  const rivals = candidates.filter(({ value }) => value !== best.value);
  // These are too rare for the fit to learn, and too plain to need it.
  const { belowSubtotal, unsettled, recurs, sumOfLines } = ranked[0]?.features ?? {};
  if (belowSubtotal && !recurs && !sumOfLines) return { candidates, doubt: { kind: 'below-subtotal' } };
  if (unsettled && !recurs && !sumOfLines) return { candidates, doubt: { kind: 'not-what-was-paid' } };
  const isSettled = isSure && best.value === weighed[0]?.value;
  return { candidates, doubt: isSettled ? undefined : doubtAmong(rivals, { kind: 'weak-total' }) };
}

/** A tax, a tip, a discount or the like. */
function proposePart({ name }: Field, subject: AmountSubject, document: ParsedDocument): Proposal {
  const amounts = amountsOf(document);
  const hasCents = amounts.some(({ number }) => number.kind === 'money');
  const isOwn = (it: Amount): boolean =>
    it.meaning === subject &&
    it.unknown.length <= MAX_UNKNOWN_WORDS &&
    !it.isSuggested &&
    (it.number.kind === 'money' || !hasCents);
  const remoteness = ({ number: { label }, isInTable }: Amount): number =>
    2 * Number(isInTable || label.isAbove) + Number(!hasWordsOf(name, label.words));
  const own = amounts.filter(isOwn).sort((a, b) => remoteness(a) - remoteness(b));
  const read = (number: LocatedNumber): number =>
    subject === 'discount' ? Math.abs(numberOf(number)) : numberOf(number);
  const [best] = own;
  if (!best) return unlabelledPart(subject, document);

  const candidates = labelledCandidates(
    own.map(({ number }) => number),
    read,
  );
  const rival = own.find((it) => it.cents !== best.cents && !it.isInTable);
  if (rival) return { candidates, doubt: { kind: 'rival', text: textAt(rival.number) } };
  const total = rankTotals(document).ranked[0]?.item;
  const isTooLarge = (subject === 'tip' || subject === 'tax') && total && total !== best && best.cents >= total.cents;
  return { candidates, doubt: isTooLarge ? { kind: 'not-below-total' } : undefined };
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
  const unexplained = between.findLast(
    (it) => unknown.includes(it) && !sums.tax.has(it.cents) && it.number.label.words,
  );
  const doubt: Doubt | undefined = unexplained && {
    kind: 'maybe-omitted',
    text: describePlace(unexplained.number).text ?? '',
  };
  return { candidates: [], isAbsent: true, doubt };
}
