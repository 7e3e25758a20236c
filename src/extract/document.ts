// A document's print as evidence sees it: each number and date with its place and the label that it stands under.
import { enclosing, type Region, union } from '../image/geometry.ts';
import type { Line, Phrase, Word } from '../media/lines/line.ts';
import { type DateInText, datesIn, orderOf } from './dates.ts';
import { amountMeaning, TAX_TABLE, wordsOf } from './meanings.ts';
import { CURRENCY, type NumberInText, numbersIn } from './numbers.ts';
import type { DateOrder, ValueEvidence } from './result.ts';

/** Within a line's text. */
export interface CharRange {
  start: number;
  end: number;
}

export interface DocumentPage {
  image: string;
  page: number;
  at?: number;
  fromPixels: boolean;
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
}

export interface LocatedNumber extends NumberInText, TextLocation {
  label: Label;
  /** It is one of several amounts that share a label, or stands in a table of taxes. */
  isInTable: boolean;
}

export interface LocatedDate extends DateInText, TextLocation {
  label: Label;
}

export interface ParsedDocument {
  pages: DocumentPage[];
  numbers: LocatedNumber[];
  numbersByReading: Map<string, LocatedNumber[]>;
  dates: LocatedDate[];
  dateOrder?: DateOrder;
  /** If all its amounts with cents agree on one. */
  decimalMark?: string;
}

const NO_LABEL: Label = { text: '', words: '', isAbove: false };
const CURRENCIES = new RegExp(CURRENCY, 'gu');
/** Further left, text is no label any more. */
const MAX_LABEL_LENGTH = 120;
const TAX_TABLE_LINES = 7;

/** `dateOrder` counts where the document shows none. */
export function documentOf(pages: DocumentPage[], dateOrder?: DateOrder): ParsedDocument {
  const dates = pages.flatMap(datesOn);
  const numbers = pages.flatMap(numbersOn);
  const [mark, otherMark] = new Set(numbers.flatMap((number) => textAt(number).match(/[.,](?=\d\d$)/) ?? []));
  return {
    pages,
    numbers,
    numbersByReading: byReading(numbers),
    dates,
    dateOrder: orderOf(dates) ?? dateOrder,
    decimalMark: otherMark ? undefined : mark,
  };
}

function byReading(numbers: LocatedNumber[]): Map<string, LocatedNumber[]> {
  const index = new Map<string, LocatedNumber[]>();
  for (const number of numbers) {
    for (const reading of number.readings) if (!index.get(reading)?.push(number)) index.set(reading, [number]);
  }
  return index;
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
  let taxTableEnd = 0;
  return page.lines.flatMap(({ text }, line) => {
    if (TAX_TABLE.test(text.toLowerCase()) || TAX_TABLE.test(wordsOf(text))) taxTableEnd = line + TAX_TABLE_LINES;
    const printed: LocatedNumber[] = [];
    let last: LocatedNumber | undefined;
    for (const number of numbersIn(text, page)) {
      const place = placeOn(page, line, number);
      const label = labelOf(place, last && Math.min(last.end, number.start));
      const it: LocatedNumber = { ...number, ...place, label, isInTable: line < taxTableEnd };
      printed.push(it);
      if (number.kind !== 'money') continue;
      if (last && isBeside(last.label) && !isBeside(label)) {
        it.label = last.label;
        // A price and the struck-out one that it replaces are no table.
        if (!isStruck(last) && !isStruck(it)) it.isInTable = last.isInTable = true;
      }
      last = it;
    }
    return printed;
  });
}

function isBeside({ words, isAbove }: Label): boolean {
  return words !== '' && !isAbove;
}

export function placeOn(page: DocumentPage, line: number, { start, end }: CharRange): TextLocation {
  return { page, pieces: [{ line, start, end }] };
}

/** The nearest words to the left, as far back as `from`. Without any, those above. */
export function labelOf(place: TextLocation, from = 0): Label {
  const [{ line, start }] = place.pieces;
  const left = place.page.lines[line]?.text.slice(Math.max(from, start - MAX_LABEL_LENGTH), start) ?? '';
  const [nearest, next] = left.split('  ').map(labelFrom).filter(hasWord).reverse();
  if (!nearest) return labelAbove(place);
  // A label may be set in two pieces, as in "Total  (rounded)".
  const both = next && labelFrom(`${next.text} ${nearest.text}`);
  return both && !amountMeaning(nearest.words) && amountMeaning(both.words) ? both : nearest;
}

function labelAbove(place: TextLocation): Label {
  const { phrases = [], text = '' } = place.page.lines[place.pieces[0].line - 1] ?? {};
  const box = boxOf(place);
  const isAlone = phrases.length === 1 && place.page.lines[place.pieces[0].line]?.phrases.length === 1;
  const above = isAlone ? phrases[0] : phrases.find((phrase) => sharesColumn(phrase.box, box));
  // A line that has an amount of its own labels that one.
  const label = above && !/\d[.,]\d\d(?!\d| ?%)/.test(text) ? labelFrom(above.text) : NO_LABEL;
  return hasWord(label) ? { ...label, isAbove: true } : NO_LABEL;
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

function wordsAt(place: TextLocation): Word[] {
  return phrasesAt(place).flatMap(({ phrase, within }) => {
    const words = spansIn(phrase.text, phrase.words).filter(([, it]) => it.start < within.end && it.end > within.start);
    return words.length ? words.map(([word]) => word) : [phrase];
  });
}

/** From 0 to 1. A file's own text is certain. */
export function confidenceOf(place: TextLocation): number {
  return Math.min(1, ...phrasesAt(place).map(({ phrase }) => phrase.confidence ?? 1));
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
