// Which of a bill's amounts is its total. Labels alone do not tell: many say "total", and the sums decide.

import { isStruck, type LocatedNumber, type ParsedDocument } from './document.ts';
import { type AmountMeaning, amountMeaning } from './meanings.ts';
import { numberOf } from './numbers.ts';
import { pointsFor } from './points.ts';

export interface Scored {
  number: LocatedNumber;
  score: number;
}

const BY_LABEL: Partial<Record<AmountMeaning, number>> = { final: 4, total: 3.5, subtotal: 1, paid: 0.5 };
const POINTS = {
  /** Its label is just what the user called the field, and that is more than "total". */
  namedExactly: 2.5,
  /** What was handed over, less the change. */
  leavesChange: 3,
  /** The same was paid, as by card. */
  wasPaid: 1.5,
  largest: 1,
  last: 0.5,
  roundedLater: -4,
  /** "Amount" alone may be that of an item, or of a payment. */
  vagueLabel: -1.25,
  inTable: -2.5,
  underHeading: -2,
  noCents: -2,
  nothing: -5,
};
const VAGUE = /^(amount|amt|betrag|bedrag|montant|importe|importo)$/;
/** A ticket has a price and no total. */
const PRICE = { label: /^(\w*preis|price|fare|fee|prix|prijs|precio|prezzo|tarif)$/, score: 1 };
/** Cash is rounded by no more than this. */
const MAX_ROUNDING = 0.05;

/** The best first. `name` is the field's, as words. */
export function rankTotals({ numbers }: ParsedDocument, name: string): Scored[] {
  const amounts = numbers.filter((it) => (it.kind === 'money' || it.kind === 'plain') && !isStruck(it));
  const meaningOf = new Map(amounts.map((number) => [number, amountMeaning(number.label.words)]));
  const sizesOf = (meaning: AmountMeaning): number[] => {
    const labelled = amounts.filter((number) => number.kind === 'money' && meaningOf.get(number) === meaning);
    return [...new Set(labelled.map((number) => Math.abs(numberOf(number))))];
  };
  const [paid, change] = [sizesOf('paid'), sizesOf('change')];
  const settled = new Set(paid.flatMap((given) => change.map((back) => cents(given - back))));

  const [price, otherPrice] = amounts.filter(({ kind, label }) => kind === 'money' && PRICE.label.test(label.words));

  const candidates = amounts.flatMap((number) => {
    const meaning = meaningOf.get(number);
    const score = meaning ? BY_LABEL[meaning] : number === price && !otherPrice && PRICE.score;
    const isValue = number.kind === 'money' || (meaning !== 'paid' && endsItsLine(number) && !number.label.isAbove);
    return score && isValue ? [{ number, score, value: numberOf(number) }] : [];
  });
  const totals = candidates.filter(({ number, score }) => score > 1 && !number.isInTable && number.kind === 'money');
  const largest = Math.max(...totals.map(({ value }) => value));
  const hasCents = amounts.some(({ kind }) => kind === 'money');

  const scored = candidates.map((it): Scored => {
    const { number, value } = it;
    const isNamed = name.includes(' ') && number.label.words === name;
    const isPayment = meaningOf.get(number) === 'paid';
    const isRounded = (later: typeof it): boolean =>
      later.value !== value && Math.abs(cents(later.value - value)) <= cents(MAX_ROUNDING);
    const facts: Record<keyof typeof POINTS, boolean> = {
      namedExactly: isNamed,
      leavesChange: settled.has(cents(value)),
      wasPaid: !isPayment && !change.some(Boolean) && paid.includes(value),
      largest: !isPayment && value >= largest - MAX_ROUNDING,
      last: it === totals.at(-1),
      roundedLater: totals.includes(it) && totals.slice(totals.indexOf(it) + 1).some(isRounded),
      vagueLabel: VAGUE.test(number.label.words),
      inTable: number.isInTable,
      underHeading: number.label.isAbove,
      noCents: hasCents && number.kind !== 'money',
      nothing: !value && !isNamed,
    };
    return { number, score: it.score + pointsFor(facts, POINTS) };
  });
  // Of one row's amounts, the largest is their sum.
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || numberOf(b.number) - numberOf(a.number));
}

export function endsItsLine({ page, pieces: [{ line, end }] }: LocatedNumber): boolean {
  return !/\d|\p{L}{4}/u.test(page.lines[line]?.text.slice(end) ?? '');
}

function cents(amount: number): number {
  return Math.round(amount * 100);
}
