// Where a value is printed, and what speaks against each place.
import { distance } from 'fastest-levenshtein';
import { otherHeading } from './columns.ts';
import { asDate, type DateInText, daysOf } from './dates.ts';
import {
  confidenceOf,
  describePlace,
  isStruck,
  type Label,
  type LocatedNumber,
  labelOf,
  type ParsedDocument,
  type TextLocation,
  textAt,
} from './document.ts';
import type { Doubt } from './doubt.ts';
import type { Value } from './fields.ts';
import { labelledDates, labelledNumbers, labelledTexts, meaningOfField } from './labelled.ts';
import { amountMeaning, textMeaning } from './meanings.ts';
import { asNumber, type NumberInText } from './numbers.ts';
import { isPartOfLonger } from './parts.ts';
import { isCustomer } from './seller.ts';
import { findWords } from './words.ts';

/** A place that may be a value's, and what speaks against that. */
export interface Match {
  place: TextLocation;
  doubt?: Doubt;
  /** `near`: the print differs. `other`: the print is the same, but stands for something else. */
  is?: 'near' | 'other';
}

const MIN_CONFIDENCE = 0.7;
/** Bills print these with a minus or without. */
const UNSIGNED = ['discount', 'paid', 'change'];
const BALANCE = /balance|saldo|solde|kontostand/;
/** Fields that ask for what is struck out. */
const FORMER = /\b(old|original|former|previous|regular|list|was|struck|crossed|rrp|msrp|uvp)\b/;

/** The best first. */
export function matchesOf(field: Value, documents: ParsedDocument[]): Match[] {
  const text = String(field.value);
  const number = asNumber(typeof field.value === 'number' ? field.value : text);
  const date = typeof field.value === 'string' ? asDate(text) : undefined;
  const isNumber = number && (number.kind === 'money' || !field.types.includes('string') || meaningOfField(field.name));
  const all = documents.flatMap((document) => {
    if (date) return dateMatches(date, field, document);
    return isNumber ? numberMatches(number, field, document) : textMatches(text, field, document);
  });
  const judged = all.map((it): Match => {
    if (isStruck(it.place) && !FORMER.test(field.name))
      return { place: it.place, is: 'other', doubt: { kind: 'struck-out' } };
    const isUnsure = confidenceOf(it.place) < MIN_CONFIDENCE;
    return { ...it, doubt: it.doubt ?? (isUnsure ? { kind: 'low-confidence' } : undefined) };
  });
  return judged.sort((a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)));
}

function numberMatches(wanted: NumberInText, { name, row }: Value, document: ParsedDocument): Match[] {
  const meaning = row ? undefined : meaningOfField(name);
  const own = row ? [] : labelledNumbers(document, name);
  const isSame = ({ readings }: LocatedNumber): boolean => readings.some((it) => wanted.readings.includes(it));
  const judge = (place: LocatedNumber): Match => {
    if (place.kind === 'part') return partOfLonger(place);
    if (place.isDebit && BALANCE.test(name)) return { place, doubt: { kind: 'debit' } };
    const isOtherSign = place.isNegative !== wanted.isNegative && !wanted.readings.includes('0');
    if (isOtherSign && !UNSIGNED.includes(meaningOfField(name) ?? '')) {
      return { place, doubt: { kind: 'other-sign' } };
    }
    const reading = likelyReading(place, document, meaning === 'total');
    if (reading && !wanted.readings.includes(reading))
      return { place, doubt: { kind: 'other-reading', text: textAt(place), readings: [reading] } };
    const heading = row && otherHeading(place, name);
    if (heading) return { place, is: 'other', doubt: { kind: 'other-label', label: heading } };
    const other = amountMeaning(place.label.words);
    // What was paid is the total, whatever was handed over.
    const isOwn = own.some(isSame) || (meaning === 'paid' && (other === 'total' || other === 'final'));
    if (!isOwn && (own[0] || (meaning && (other || place.kind === 'percent'))))
      return underOther(place, place.label, own[0]);
    return { place, doubt: place.isMended && { kind: 'no-decimal-mark' } };
  };
  const printed = wanted.readings.flatMap((reading) => document.numbersByReading.get(reading) ?? []);
  const same = [...new Set([...own.filter(isSame), ...printed])];
  if (same.length) return same.map(judge);
  const inCents = ([reading]: string[]): string => Number(reading).toFixed(2);
  const near = own.filter(({ readings }) => distance(inCents(readings), inCents(wanted.readings)) < 2);
  return near.map(differing);
}

/** `1,234` reads two ways, until the document's other amounts show its decimal mark. A total seldom has three decimals. */
function likelyReading(number: LocatedNumber, { decimalMark }: ParsedDocument, isTotal: boolean): string | undefined {
  const [decimal, whole] = number.readings.toSorted((a, b) => Number(a) - Number(b));
  if (!whole || !(decimalMark || isTotal)) return undefined;
  return decimalMark && textAt(number).includes(decimalMark) ? decimal : whole;
}

function dateMatches(wanted: DateInText, { name, row, value }: Value, document: ParsedDocument): Match[] {
  const days = daysOf(wanted);
  const own = row ? [] : labelledDates(document, name);
  const isSame = ({ readings }: DateInText): boolean => Object.values(readings).some((day) => days.includes(day));
  const same = [...new Set([...own, ...document.dates])].filter(isSame);
  if (!same.length) {
    const near = own.filter(({ readings }) => Object.values(readings).some((day) => distance(day, days[0] ?? '') < 2));
    return near.map(differing);
  }
  return same.map((place) => {
    const printed = daysOf(place, document.dateOrder);
    // A value in the print's own form claims no order.
    const isCopy = wanted.readings.dmy !== undefined && wanted.readings.dmy === place.readings.dmy;
    const read = { text: textAt(place), readings: printed };
    if (!isCopy && printed.length > 1) return { place, doubt: { kind: 'ambiguous', ...read } };
    if (!isCopy && !days.includes(printed[0] ?? '')) return { place, doubt: { kind: 'other-reading', ...read } };
    if (own[0] && !own.some(isSame)) return underOther(place, place.label, own[0]);
    return { place, doubt: hasTimeOf(String(value), place) ? undefined : { kind: 'no-time' } };
  });
}

/** On either clock. Midnight is what a model writes for no time. */
function hasTimeOf(value: string, { page }: TextLocation): boolean {
  const [, hour, minute] = /(\d\d?):(\d\d)/.exec(value) ?? [];
  if (!Number(hour) && !Number(minute)) return true;
  const hours = [Number(hour), Number(hour) % 12 || 12, ...(/pm$/i.test(value) ? [Number(hour) + 12] : [])];
  const time = new RegExp(String.raw`(?<=^|\D|\d\d)0?(?:${hours.join('|')}) ?[:.h時] ?${minute}`);
  return page.lines.some(({ text }) => time.test(text));
}

function textMatches(text: string, { name, row }: Value, document: ParsedDocument): Match[] {
  const matches = findWords(text, document.pages);
  const isSeller = textMeaning(name) === 'seller';
  const own = row || isSeller || !matches.length ? [] : labelledTexts(document, name);
  const isOwn = ({ page, pieces }: TextLocation): boolean =>
    own.some(
      (it) =>
        it.page === page &&
        pieces.some(
          ({ line, start, end }) => line === it.pieces[0].line && start < it.pieces[0].end && end > it.pieces[0].start,
        ),
    );
  return [...matches.filter(isOwn), ...matches.filter((match) => !isOwn(match))].map((place) => {
    if (place.edits) return differing(place);
    if (isPartOfLonger(place)) return partOfLonger(place);
    const label = labelOf(place);
    if (isSeller && isCustomer(place)) return { place, is: 'other', doubt: { kind: 'customer' } };
    return own[0] && !isOwn(place) && label.words && !label.isAbove ? underOther(place, label, own[0]) : { place };
  });
}

function partOfLonger(place: TextLocation): Match {
  return { place, is: 'other', doubt: { kind: 'part-of-longer' } };
}

function differing(place: TextLocation): Match {
  return { place, is: 'near', doubt: { kind: 'differs', text: textAt(place) } };
}

function underOther(place: TextLocation, { text }: Label, own?: TextLocation): Match {
  return { place, is: 'other', doubt: { kind: 'other-label', label: text, labelled: own && describePlace(own).text } };
}
