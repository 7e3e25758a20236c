// What the labels of a bill mean, and the names of fields. Both are read alike, so `amount due` finds `Totaal`.
import type { LocatedNumber } from '../document.ts';
import { Lexicon, type Reading } from './lexicon.ts';
import { AMOUNT_WORDS, DATE_WORDS, entriesOf, NUMBER_WORDS, PARTY_LABELS, REFERENCE_LABELS } from './vocabulary.ts';

export type AmountTag = keyof typeof AMOUNT_WORDS;
export type AmountMeaning =
  /** What is to be paid, by a label that can mean nothing else. */
  | 'final'
  | 'total'
  /** A total before tax, a discount or rounding. */
  | 'subtotal'
  | 'rounding'
  | 'count'
  | 'change'
  | 'tip'
  | 'discount'
  | 'tax'
  | 'shipping'
  | 'service'
  | 'paid';
export type DateMeaning = keyof typeof DATE_WORDS;
export type TextMeaning = keyof typeof REFERENCE_LABELS | keyof typeof PARTY_LABELS;

export interface AmountLabel extends Reading<AmountTag> {
  meaning?: AmountMeaning;
}

/** A meaning, and the tags that a label needs for it. The first that holds counts. */
const AMOUNT_RULES: [AmountMeaning, ...AmountTag[]][] = [
  ['subtotal', 'subtotal'],
  ['subtotal', 'excluding'],
  ['subtotal', 'previous', 'total'],
  ['subtotal', 'previous', 'final'],
  ['subtotal', 'previous', 'balance'],
  ['final', 'total', 'rounded'],
  ['final', 'amount', 'rounded'],
  ['final', 'total', 'including'],
  ['final', 'amount', 'including'],
  ['rounding', 'rounding'],
  ['count', 'count'],
  ['change', 'change'],
  ['change', 'balance', 'paid'],
  ['tip', 'tip'],
  ['discount', 'discount'],
  ['shipping', 'shipping', 'including'],
  ['service', 'service', 'including'],
  ['tax', 'tax'],
  ['final', 'final'],
  ['shipping', 'shipping'],
  ['service', 'service'],
  ['paid', 'paid'],
  ['total', 'total'],
  ['subtotal', 'net'],
  ['total', 'amount'],
  ['total', 'gross'],
];
/** A label with more words that mean nothing here is a sentence, or the name of an item. */
const MAX_UNKNOWN_WORDS = 3;

const amounts = new Lexicon(AMOUNT_WORDS);
const dates = new Lexicon(DATE_WORDS);
const texts = new Map(
  Object.entries({ ...REFERENCE_LABELS, ...PARTY_LABELS }).flatMap(([meaning, list]) =>
    entriesOf(list).map((label) => [label, meaning as TextMeaning]),
  ),
);
const NUMBER_ENDING = new RegExp(` (?:${entriesOf(NUMBER_WORDS).join('|')})$`);

export function readAmountLabel(words: string, mayBeMisread = false): AmountLabel {
  const reading = amounts.read(words, mayBeMisread);
  if (reading.unknown.filter(({ length }) => length > 2).length > MAX_UNKNOWN_WORDS) return reading;
  const [meaning] = AMOUNT_RULES.find(([, ...tags]) => tags.every((tag) => reading.tags.has(tag))) ?? [];
  return { ...reading, meaning };
}

export function amountMeaning(words: string): AmountMeaning | undefined {
  return readAmountLabel(words).meaning;
}

/** A label may be set in two pieces, as in "Total  (rounded)". */
export function labelOfAmount({ label, page }: LocatedNumber): AmountLabel {
  const nearest = readAmountLabel(label.words, page.fromPixels);
  if (nearest.meaning || !label.wider) return nearest;
  const wider = readAmountLabel(label.wider, page.fromPixels);
  return wider.meaning ? wider : nearest;
}

export function dateMeaning(words: string): DateMeaning | undefined {
  const { tags } = dates.read(words);
  return (['due', 'other', 'start', 'end', 'issued'] as const).find((meaning) => tags.has(meaning));
}

export function textMeaning(words: string): TextMeaning | undefined {
  const reference = texts.get(words.replace(NUMBER_ENDING, ''));
  if (reference && reference in REFERENCE_LABELS) return reference;
  const party = texts.get(words.replace(/^name of (the )?| ?name$/, ''));
  return party && party in PARTY_LABELS ? party : undefined;
}
