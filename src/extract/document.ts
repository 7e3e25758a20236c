// A document's text, parsed: each number and date with its place and the label that it stands under. Knows nothing of bills.

import { enclosing, type Region, union } from '../image/geometry.ts';
import type { Line, Phrase, Word } from '../media/lines/line.ts';
import type { CharRange } from './char-range.ts';
import { type DateOrders, dateOrdersOf } from './date-order.ts';
import { type DateInText, datesIn, daysOf, withYearFirst } from './dates.ts';
import { wordsOf } from './labels.ts';
import { CURRENCY, type NumberInText, numbersIn } from './numbers.ts';
import type { DateOrder, ValueEvidence } from './result.ts';

export interface DocumentPage {
  image: string;
  page: number;
  at?: number;
  fromPixels: boolean;
  /** The day of the scan or photo, as `YYYY-MM-DD`. */
  scannedOn?: string;
  lines: Line[];
}

/** A piece of one line, or of several that follow one another. */
export interface TextLocation {
  page: DocumentPage;
  pieces: [Piece, ...Piece[]];
}

export interface Piece extends CharRange {
  /** From 0. */
  line: number;
}

export interface Label {
  /** As printed, and as `wordsOf` gives it. Both are empty when there is none. */
  text: string;
  words: string;
  isAbove: boolean;
  /** Above it, and one of several in its line, as in a table. */
  isHeading?: boolean;
  /** `words` with those of the phrase before, if that has any. */
  wider?: string;
}

export interface LocatedNumber extends NumberInText, TextLocation {
  label: Label;
  /** It is one of several amounts after one label. */
  sharesLabel: boolean;
}

export interface LocatedDate extends DateInText, TextLocation {
  label: Label;
}

export interface ParsedDocument extends DateOrders {
  pages: DocumentPage[];
  numbers: LocatedNumber[];
  numbersByReading: Map<string, LocatedNumber[]>;
  dates: LocatedDate[];
  /** If all its amounts with cents agree on one. */
  decimalMark?: string;
}

const NO_LABEL: Label = { text: '', words: '', isAbove: false };
const CURRENCIES = new RegExp(CURRENCY, 'gu');
/** The currencies whose amounts have three decimals. */
const MILLS = /\b(?:BHD|IQD|JOD|KWD|LYD|OMR|TND)\W{0,8}\d+[.,]\d{3}\b|\d[.,]\d{3} ?(?:BHD|IQD|JOD|KWD|LYD|OMR|TND)\b/;
/** Further left, text is no label any more. */
const MAX_LABEL_LENGTH = 120;

const usualHeights = new WeakMap<DocumentPage, number>();

/** `dateOrder` is the user's. */
export function documentOf(pages: DocumentPage[], dateOrder?: DateOrder): ParsedDocument {
  const dates = withYearFirst(pages.flatMap(datesOn));
  const onLines = dates.map((date) => ({ ...date, line: date.page.lines[date.pieces[0].line]?.text ?? '' }));
  const inMills = pages.some(({ lines }) => lines.some(({ text }) => MILLS.test(text)));
  const numbers = pages.flatMap(numbersOn).map((number) => (inMills ? withMills(number) : number));
  const [mark, otherMark] = new Set(numbers.flatMap((number) => textAt(number).match(/[.,](?=\d\d$)/) ?? []));
  return {
    pages,
    numbers,
    numbersByReading: byReading(numbers),
    dates,
    ...dateOrdersOf(
      onLines,
      pages.flatMap(({ lines }) => lines.map(({ text }) => text)),
      { chosen: dateOrder, scannedOn: pages[0]?.scannedOn },
    ),
    decimalMark: otherMark ? undefined : mark,
  };
}

function withMills(number: LocatedNumber): LocatedNumber {
  if (number.kind === 'part' || number.kind === 'percent' || !/[.,]\d{3}$/.test(textAt(number))) return number;
  return { ...number, kind: 'money', readings: number.readings.toSorted((a, b) => Number(a) - Number(b)).slice(0, 1) };
}

function byReading(numbers: LocatedNumber[]): Map<string, LocatedNumber[]> {
  const index = new Map<string, LocatedNumber[]>();
  for (const number of numbers) {
    for (const reading of number.readings) if (!index.get(reading)?.push(number)) index.set(reading, [number]);
  }
  return index;
}

/** As `YYYY-MM-DD`. Where the order of day and month is open, this is a guess. */
export function dayOf(date: DateInText, { dateOrder, likelyDateOrder }: DateOrders): string {
  return daysOf(date, dateOrder ?? (date.isDotted ? undefined : likelyDateOrder))[0] ?? '';
}

function datesOn(page: DocumentPage): LocatedDate[] {
  return page.lines.flatMap(({ text }, line) =>
    datesIn(text).map((date, i, all) => {
      const place = placeOn(page, line, date);
      return { ...date, ...place, label: labelOf(place, all[i - 1]?.end) };
    }),
  );
}

function numbersOn(page: DocumentPage): LocatedNumber[] {
  return page.lines.flatMap(({ text }, line) => {
    const printed: LocatedNumber[] = [];
    let last: LocatedNumber | undefined;
    for (const number of numbersIn(text, page)) {
      const place = placeOn(page, line, number);
      const label = labelOf(place, last && Math.min(last.end, number.start));
      const it: LocatedNumber = { ...number, ...place, label, sharesLabel: false };
      printed.push(it);
      if (number.kind !== 'money') continue;
      if (last && isBeside(last.label) && !isBeside(label)) {
        it.label = last.label;
        // A price and the struck-out one that it replaces are no table.
        if (!isStruck(last) && !isStruck(it)) it.sharesLabel = last.sharesLabel = true;
      }
      last = it;
    }
    return printed;
  });
}

function isBeside({ words, isAbove }: Label): boolean {
  return words !== '' && !isAbove;
}

/** The first, if it has several. */
export function lineOf({ page, pieces: [{ line }] }: TextLocation): Line | undefined {
  return page.lines[line];
}

export function placeOn(page: DocumentPage, line: number, { start, end }: CharRange): TextLocation {
  return { page, pieces: [{ line, start, end }] };
}

/** The nearest words to the left, as far back as `from`. Without any, those above. */
export function labelOf(place: TextLocation, from = 0): Label {
  const [{ line, start }] = place.pieces;
  const left = place.page.lines[line]?.text.slice(Math.max(from, start - MAX_LABEL_LENGTH), start) ?? '';
  const [nearest, next] = left.split(/ {2,}/).map(labelFrom).filter(hasWord).reverse();
  if (!nearest) return labelAbove(place);
  return next ? { ...nearest, wider: `${next.words} ${nearest.words}` } : nearest;
}

function labelAbove(place: TextLocation): Label {
  const { phrases = [], text = '' } = place.page.lines[place.pieces[0].line - 1] ?? {};
  const box = boxOf(place);
  const isAlone = phrases.length === 1 && place.page.lines[place.pieces[0].line]?.phrases.length === 1;
  const above = isAlone ? phrases[0] : phrases.find((phrase) => sharesColumn(phrase.box, box));
  // A line that has an amount of its own labels that one.
  const label = above && !/\d[.,]\d\d(?!\d| ?%)/.test(text) ? labelFrom(above.text) : NO_LABEL;
  return hasWord(label) ? { ...label, isAbove: true, isHeading: phrases.length > 1 } : NO_LABEL;
}

function labelFrom(text: string): Label {
  return { text: text.replace(/^[\s:]+|[\s:]+$/g, ''), words: wordsOf(text.replace(CURRENCIES, ' ')), isAbove: false };
}

function hasWord({ words }: Label): boolean {
  return /\p{L}{2}/u.test(words);
}

export function sharesColumn(a: Region, b: Region): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width;
}

/** The phrases of a line, each with its span. */
export function phraseSpans({ text, phrases }: Line): (CharRange & { phrase: Phrase })[] {
  return spansIn(text, phrases).map(([phrase, span]) => ({ ...span, phrase }));
}

function spansIn<Part extends { text: string }>(text: string, parts: Part[]): [Part, CharRange][] {
  let end = 0;
  return parts.map((part) => {
    const start = Math.max(end, text.indexOf(part.text, end));
    end = start + part.text.length;
    return [part, { start, end }];
  });
}

function phrasesAt({ page, pieces }: TextLocation): { phrase: Phrase; within: CharRange }[] {
  return pieces.flatMap(({ line, start, end }) => {
    const spans = page.lines.slice(line, line + 1).flatMap(phraseSpans);
    const touched = spans.filter((span) => span.start < end && span.end > start);
    return touched.map((span) => ({
      phrase: span.phrase,
      within: { start: start - span.start, end: end - span.start },
    }));
  });
}

export function boxOf(place: TextLocation): Region {
  const boxes = wordsAt(place).map(({ box }) => box);
  return enclosing(boxes.reduce(union));
}

export function isStruck(place: TextLocation): boolean {
  const hasStrikes = ({ line }: Piece): boolean =>
    Boolean(place.page.lines[line]?.phrases.some(({ words }) => words.some((word) => word.isStruck)));
  return place.pieces.some(hasStrikes) && wordsAt(place).some((word) => word.isStruck);
}

export function wordsAt(place: TextLocation): Word[] {
  return phrasesAt(place).flatMap(({ phrase, within }) => {
    const words = spansIn(phrase.text, phrase.words).filter(([, it]) => it.start < within.end && it.end > within.start);
    return words.length ? words.map(([word]) => word) : [phrase];
  });
}

/** From 0 to 1. A file's own text is certain. */
export function confidenceOf(place: TextLocation): number {
  return Math.min(1, ...phrasesAt(place).map(({ phrase }) => phrase.confidence ?? 1));
}

/** From 0 to 1: how unsure OCR is of its least likely character. A mean hides one bad letter in a line. */
export function uncertaintyOf(place: TextLocation): number {
  return 1 - Math.min(...wordsAt(place).map(({ confidence = confidenceOf(place) }) => confidence), 1);
}

/** The height of its type, where that of the page's usual text is 1. */
export function typeSizeOf(place: TextLocation): number {
  const { page } = place;
  let usual = usualHeights.get(page);
  if (!usual) {
    const heights = page.lines.flatMap(({ phrases }) => phrases.map(({ box }) => box.height)).sort((a, b) => a - b);
    usual = heights[heights.length >> 1] || 1;
    usualHeights.set(page, usual);
  }
  // Text that runs up the margin is higher than it is wide.
  return Math.max(1, ...phrasesAt(place).map(({ phrase: { box } }) => Math.min(box.height, box.width))) / usual;
}

/** The value as it is printed. */
export function textAt({ page, pieces }: TextLocation): string {
  const texts = pieces.map(({ line, start, end }) => page.lines[line]?.text.slice(start, end));
  return texts.join(' ').replace(/\s+/g, ' ');
}

export function describePlace(place: TextLocation): Omit<ValueEvidence, 'status'> {
  const { image, page, at, lines } = place.page;
  const text = [...new Set(place.pieces.map(({ line }) => lines[line]?.text))].join(' ').replace(/\s+/g, ' ');
  return { image, page, ...(at !== undefined && { at }), box: boxOf(place), text };
}
