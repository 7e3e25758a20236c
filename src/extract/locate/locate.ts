// Where a value is printed, and how the text there falls short of it. Knows nothing of bills, or of the value's field.
import { type DateInText, daysOf } from '../dates.ts';
import {
  confidenceOf,
  isStruck,
  type Label,
  type LocatedNumber,
  labelOf,
  type ParsedDocument,
  type TextLocation,
  textAt,
} from '../document.ts';
import type { Doubt } from '../doubt.ts';
import type { NumberInText } from '../numbers.ts';
import { isPartOfLonger } from './parts.ts';
import { findWords } from './words.ts';

/** A value, parsed as what it is compared as. */
export type Wanted = { text: string; number?: NumberInText; date?: DateInText };

export interface Match {
  place: TextLocation;
  label: Label;
  /** The same place, if the value is a number. */
  number?: LocatedNumber;
  /** Everything that speaks against it, the gravest first. */
  doubts: Doubt[];
}

const MIN_CONFIDENCE = 0.7;

export function locate({ text, number, date }: Wanted, document: ParsedDocument): Match[] {
  const matches = date
    ? dateMatches(date, text, document)
    : number
      ? numberMatches(number, document)
      : textMatches(text, document);
  return matches.map(({ place, doubts, ...match }) => ({
    ...match,
    place,
    doubts: [
      ...when(isStruck(place), { kind: 'struck-out' }),
      ...doubts,
      ...when(confidenceOf(place) < MIN_CONFIDENCE, { kind: 'low-confidence' }),
    ],
  }));
}

function when(holds: boolean | undefined, doubt: Doubt): Doubt[] {
  return holds ? [doubt] : [];
}

function numberMatches(wanted: NumberInText, document: ParsedDocument): Match[] {
  const places = new Set(wanted.readings.flatMap((reading) => document.numbersByReading.get(reading) ?? []));
  return [...places].map((place) => {
    const reading = likelyReading(place, document);
    const doubts = [
      ...when(place.kind === 'part', { kind: 'part-of-longer' }),
      ...when(place.isNegative !== wanted.isNegative && !wanted.readings.includes('0'), { kind: 'other-sign' }),
      ...when(place.isDebit, { kind: 'debit' }),
      ...(reading && !wanted.readings.includes(reading) ? [otherReading(place, reading)] : []),
      ...when(place.isMended, { kind: 'no-decimal-mark' }),
    ];
    return { place, number: place, label: place.label, doubts };
  });
}

export function otherReading(place: TextLocation, reading: string): Doubt {
  return { kind: 'other-reading', text: textAt(place), readings: [reading] };
}

/** `1,234` reads two ways, until the document's other amounts show its decimal mark. */
function likelyReading(number: LocatedNumber, { decimalMark }: ParsedDocument): string | undefined {
  const [decimal, whole] = number.readings.toSorted((a, b) => Number(a) - Number(b));
  if (!whole || !decimalMark) return undefined;
  return textAt(number).includes(decimalMark) ? decimal : whole;
}

function dateMatches(wanted: DateInText, text: string, { dates, dateOrder }: ParsedDocument): Match[] {
  const days = daysOf(wanted);
  const same = dates.filter(({ readings }) => Object.values(readings).some((day) => days.includes(day)));
  return same.map((place) => {
    const printed = daysOf(place, dateOrder);
    // A value in the document's own form claims no order.
    const isCopy = wanted.readings.dmy !== undefined && wanted.readings.dmy === place.readings.dmy;
    const read = { text: textAt(place), readings: printed };
    const doubts = [
      ...when(!isCopy && printed.length > 1, { kind: 'ambiguous', ...read }),
      ...when(!isCopy && !printed.some((day) => days.includes(day)), { kind: 'other-reading', ...read }),
      ...when(!hasTimeOf(text, place), { kind: 'no-time' }),
    ];
    return { place, label: place.label, doubts };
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

function textMatches(text: string, { pages }: ParsedDocument): Match[] {
  return findWords(text, pages).map((place) => ({
    place,
    label: labelOf(place),
    doubts: place.edits
      ? [{ kind: 'differs', text: textAt(place) }]
      : when(isPartOfLonger(place), { kind: 'part-of-longer' }),
  }));
}
