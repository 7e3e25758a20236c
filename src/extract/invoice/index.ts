// The proposer for bills: receipts, invoices and tickets.
import { distance } from 'fastest-levenshtein';
import { dayOf, isStruck, type ParsedDocument, textAt } from '../document.ts';
import type { Doubt } from '../doubt.ts';
import type { Field } from '../fields.ts';
import { numberOf } from '../numbers.ts';
import { type Candidate, labelledCandidates, type Proposal } from '../proposal.ts';
import { type Amount, amountsOf, isTotal } from './amounts.ts';
import { isBill, rankDates, rankSellers, rankTotals } from './fitted.ts';
import { meaningOfDate } from './issue-dates.ts';
import { hasLegalForm, isSameName, keyOf } from './legal-forms.ts';
import { proposePart } from './parts.ts';
import type { Ranked } from './ranking.ts';
import type { Seller } from './seller-features.ts';
import { sellers } from './sellers.ts';
import type { AmountSubject } from './subjects.ts';
import { isPlainTotal } from './totals.ts';

/** A candidate with these odds against the likeliest is worth naming beside it. */
const RIVAL_ODDS = 0.15;
/** With these, it may be another true name of the seller. */
const NAME_ODDS = 0.01;

function candidatesOf<Item>(ranked: Ranked<Item>[], read: (item: Item) => Omit<Candidate, 'odds'>): Candidate[] {
  return ranked.map(({ item, share }) => ({ ...read(item), odds: Math.min(1, share / (ranked[0]?.share ?? 1)) }));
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

/** Whether the name is the seller's with a misread letter mended, as the bill spells it elsewhere. */
export function isRespelledSeller(name: string, document: ParsedDocument): boolean {
  const [best] = isBill(document) ? rankSellers(document).ranked : [];
  return best?.item.key === keyOf(name) && !best.checks.contested;
}

/** A bill has several true names, such as its brand and its firm. So a name is doubted only if it is none of them. */
export function doubtAboutSeller(name: string, document: ParsedDocument): Doubt | undefined {
  if (!isBill(document)) return undefined;
  const { ranked } = rankSellers(document);
  const [best] = ranked;
  if (!best || best.score < 0 || hasLegalForm(name)) return undefined;
  const key = keyOf(name);
  const { stackLarge, stackEndsPlainly } = best.features;
  const isHalf = stackLarge && !stackEndsPlainly && key !== best.item.key && best.item.key.includes(key);
  const isLikely = ({ item, share, features }: Ranked<Seller>): boolean =>
    isSameName(item.key, key) &&
    (share >= NAME_ODDS * best.share || Boolean(features.legalForm || features.firstPlausible));
  return isHalf || !ranked.some(isLikely) ? { kind: 'rival', text: best.item.name } : undefined;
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
  const isSettled = isSure && !ranked[0]?.checks.unlikely;
  return { candidates, doubt: isSettled ? undefined : doubtAmong(candidates.slice(1), { kind: 'weak-date' }) };
}

export function proposeDueDate(document: ParsedDocument): Proposal {
  const due = document.dates.filter((date) => meaningOfDate(date) === 'due' && !isStruck(date));
  return { candidates: labelledCandidates(due, (date) => dayOf(date, document)), isAbsent: isBill(document) };
}

export function proposeAmount(field: Field, subject: AmountSubject, document: ParsedDocument): Proposal {
  return subject === 'total' ? proposeTotal(field, document) : proposePart(field, subject, document);
}

function proposeTotal({ name }: Field, document: ParsedDocument): Proposal {
  const { ranked, isSure } = rankTotals(document);
  const [first] = ranked;
  if (!first || !isBill(document)) return { candidates: [] };
  // Of several amounts after one label, only the sums tell which is meant.
  const isBeside = (it: Amount): boolean => it.number.label === first.item.number.label && !first.checks.confirmed;
  const isLabelled = (it: Amount): boolean =>
    it === first.item || isBeside(it)
      ? isTotal(it) || it.tags.has('total')
      : isPlainTotal(it) && it.number.kind === 'money' && !it.tags.has('net') && !it.unknown.length;
  // A payment is often printed with a minus.
  const read = (it: Amount): number => (isTotal(it) ? numberOf(it.number) : Math.abs(numberOf(it.number)));
  // An old price and a new one are alike in size, unlike a total and its tax.
  const isAsLikely = (it: Amount): boolean => isBeside(it) && isTotal(it) && 2 * it.cents > first.item.cents;
  const weighed = candidatesOf(
    ranked.map((it) => (isAsLikely(it.item) ? { ...it, share: first.share } : it)),
    (it) => ({ place: it.number, value: read(it), isLabelled: isLabelled(it) }),
  );
  // "Amount due" is what stands under those words, though it be less than the total.
  const isNamed = (it: Amount): boolean =>
    name.includes(' ') && it.meaning === 'final' && it.number.label.words === name;
  const named = amountsOf(document).flatMap((it) => (isNamed(it) ? it.number : []));
  const candidates = [...labelledCandidates(named.reverse(), numberOf), ...weighed];

  const value = candidates[0]?.value;
  const isBacked = first.checks.confirmed || first.item.tags.size > 0 || first.features.onlyAmount;
  const weak = doubtAmong(
    candidates.filter((it) => it.value !== value),
    { kind: 'weak-total' },
  );
  const isSettled = isSure && isBacked && value === read(first.item);
  return {
    candidates,
    doubt: value
      ? (contradiction(first) ??
        otherPayment(first, ranked) ??
        settledAccount(first, amountsOf(document)) ??
        (isSettled ? undefined : weak))
      : { kind: 'zero-total' },
  };
}

/** A hotel's account may end in the payment, with a minus, that brings its charges to a balance of zero. */
function settledAccount({ item }: Ranked<Amount>, all: Amount[]): Doubt | undefined {
  const isBalanced = all.some((it) => it.tags.has('balance') && !it.cents);
  const hasRefund = all.some((it) => it.number.isNegative && it.cents !== item.cents);
  return item.number.isNegative && isTotal(item) && isBalanced && !hasRefund ? { kind: 'maybe-payment' } : undefined;
}

/** A lone total that the bill's other amounts speak against was probably misread. The fit has too few to learn this. */
function contradiction({ features }: Ranked<Amount>): Doubt | undefined {
  const { belowSubtotal, unsettled, recurs, sumOfLines } = features;
  if (recurs || sumOfLines) return undefined;
  if (features.lacksCents) return { kind: 'no-cents' };
  return belowSubtotal ? { kind: 'below-subtotal' } : unsettled ? { kind: 'not-what-was-paid' } : undefined;
}

/** Where a lone total and the payment differ in one digit, OCR probably misread one of them. */
function otherPayment({ item, checks, features }: Ranked<Amount>, ranked: Ranked<Amount>[]): Doubt | undefined {
  if (checks.confirmed || features.rounded || !item.number.page.fromPixels) return undefined;
  const paid = ranked.find(
    (it) => it.features.labelledPaid && !it.features.tendered && distance(`${it.item.cents}`, `${item.cents}`) === 1,
  );
  return paid && { kind: 'rival', text: textAt(paid.item.number) };
}
