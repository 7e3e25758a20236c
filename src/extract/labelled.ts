// What a document prints under a field's own label. Evidence weighs a value against it, and a small model is given it.
import { daysOf } from './dates.ts';
import {
  type DocumentPage,
  isStruck,
  type LocatedDate,
  type LocatedNumber,
  type ParsedDocument,
  phraseSpans,
  placeOn,
  sharesColumn,
  type TextLocation,
  textAt,
} from './document.ts';
import { type AmountMeaning, amountMeaning, dateMeaning, hasWordsOf, textMeaning, wordsOf } from './meanings.ts';
import { endsItsLine, rankTotals } from './totals.ts';

/** Totals that score within this of the best are as likely. */
const CLOSE_SCORE = 0.9;
const RATE = /\b(rate|percent(age)?|satz|taux)\b/;
/** After a label, and no part of its value. */
const NUMBER_SIGN = /^(?:\s*(?:(?:no|nr|num|number|id)\b\.?|n[°º]|[#:.]))*\s*/i;
/** Digits, perhaps after a few capitals. */
const CODE = /^(\p{Lu}{1,3} )?\S*\d/u;
const MAX_LABEL_WORDS = 4;
const SUGGESTION = /suggest|recommend|guide|calculat/i;
const TIP_RATE = /\b(1\d|2\d|30)(\.00?)? ?%/g;
const SUGGESTION_LINES = 3;

/** What an amount's field stands for. A bill's price is its total, and a rate is no amount. */
export function meaningOfField(name: string): AmountMeaning | undefined {
  if (RATE.test(name)) return undefined;
  const meaning = /^(price|cost|spent|charged?|preis|prix)$/.test(name) ? 'total' : amountMeaning(name);
  return meaning === 'final' ? 'total' : meaning === 'count' ? undefined : meaning;
}

/** The likeliest first. */
export function labelledNumbers(document: ParsedDocument, name: string): LocatedNumber[] {
  const meaning = meaningOfField(name);
  if (meaning === 'total') {
    const totals = rankTotals(document, name);
    return totals.filter(({ score }) => score >= (totals[0]?.score ?? 0) - CLOSE_SCORE).map(({ number }) => number);
  }
  const subject = name.replace(RATE, '').trim();
  const isOwn = ({ kind, label: { words } }: LocatedNumber): boolean => {
    if (kind === 'part' || (kind === 'percent') !== RATE.test(name)) return false;
    const ownMeaning = meaning ?? (kind === 'percent' ? amountMeaning(subject) : undefined);
    return ownMeaning ? amountMeaning(words) === ownMeaning : hasWordsOf(subject, words);
  };
  const hasCents = document.numbers.some(({ kind }) => kind === 'money');
  const isAmount = (number: LocatedNumber): boolean =>
    !meaning || number.kind === 'money' || (!hasCents && endsItsLine(number) && !number.label.isAbove);
  const doubtOf = ({ label, isInTable }: LocatedNumber): number =>
    2 * Number(isInTable || label.isAbove) + Number(!hasWordsOf(subject, label.words));
  return document.numbers
    .filter((it) => isOwn(it) && isAmount(it) && !isStruck(it) && !(meaning === 'tip' && isSuggested(it)))
    .sort((a, b) => doubtOf(a) - doubtOf(b));
}

/** Restaurants print what a tip would come to, at several rates. */
function isSuggested({ page, pieces: [{ line }] }: LocatedNumber): boolean {
  const lines = page.lines.slice(Math.max(0, line - SUGGESTION_LINES), line + SUGGESTION_LINES + 1);
  const near = lines.map(({ text }) => text).join('\n');
  const own = page.lines[line]?.text ?? '';
  return (
    SUGGESTION.test(own) || (own.includes('%') && (SUGGESTION.test(near) || (near.match(TIP_RATE)?.length ?? 0) > 2))
  );
}

/** The likeliest first. A bill's own date often has no label, so any date will do for it that has no other. */
export function labelledDates({ dates: all, dateOrder }: ParsedDocument, name: string): LocatedDate[] {
  const dates = all.filter((date) => !isStruck(date));
  const subject = name
    .replace(/\b(date|datum|on|at)\b/g, '')
    .trim()
    .replace(/ +/g, ' ');
  const named = dates.filter(({ label }) => hasWordsOf(subject, label.words));
  const meaning = dateMeaning(name);
  if (meaning !== 'issued' || named.length) {
    return named.length || meaning !== 'due' ? named : dates.filter(({ label }) => dateMeaning(label.words) === 'due');
  }
  const times = new Map<string, number>();
  const dayOf = (date: LocatedDate): string => daysOf(date, dateOrder).join();
  for (const date of dates) times.set(dayOf(date), (times.get(dayOf(date)) ?? 0) + 1);
  const scoreOf = (date: LocatedDate): number =>
    (dateMeaning(date.label.words) === 'issued' ? 3 : 0) +
    Number(hasTime(date)) -
    (date.isBare ? 2 : 0) +
    Math.min(2, times.get(dayOf(date)) ?? 0) / 2;
  const own = dates.filter(({ label }) => (dateMeaning(label.words) ?? 'issued') === 'issued');
  return own.sort((a, b) => scoreOf(b) - scoreOf(a));
}

function hasTime({ page, pieces: [{ line }] }: LocatedDate): boolean {
  return /\d:\d\d/.test(page.lines[line]?.text ?? '');
}

/** What follows the label, beside it or else beneath it. */
export function labelledTexts({ pages }: ParsedDocument, name: string): TextLocation[] {
  const meaning = textMeaning(name);
  const isOwn = (label: string): boolean => {
    const words = wordsOf(label);
    if (meaning) return textMeaning(words) === meaning;
    return hasWordsOf(name, words) && hasWordsOf(words.replace(/ (no|nr|number)$/, ''), name);
  };
  const places = pages.flatMap((page) => page.lines.flatMap((_, line) => labelledOn(page, line, isOwn)));
  const isCode = meaning === 'document-number' || meaning === 'phone';
  return places.filter((place) => !isStruck(place) && (!isCode || CODE.test(textAt(place))));
}

function labelledOn(page: DocumentPage, line: number, isOwn: (label: string) => boolean): TextLocation[] {
  const [row, below] = page.lines.slice(line, line + 2);
  if (!row) return [];
  return phraseSpans(row).flatMap(({ phrase, start, end }) => {
    const ends = [...phrase.text.matchAll(/\p{L}+/gu)].slice(0, MAX_LABEL_WORDS).map((it) => it.index + it[0].length);
    const labelEnd = ends.findLast(
      (at) => !/\d\d|[:#]/.test(phrase.text.slice(0, at)) && isOwn(phrase.text.slice(0, at)),
    );
    if (labelEnd === undefined) return [];
    const rest = row.text.slice(start + labelEnd);
    const [mark = ''] = NUMBER_SIGN.exec(rest) ?? [];
    const value = rest.slice(mark.length).split(/ {2}| (?=\p{L}+ ?:)/u)[0] ?? '';
    const from = start + labelEnd + mark.length;
    // Otherwise the label's words only start a sentence.
    const isSetOff = /[:#]/.test(mark) || from >= end || /^\S*\d/.test(value);
    if (value && isSetOff && !/:$/.test(value)) return [placeOn(page, line, { start: from, end: from + value.length })];
    const isHeading =
      from >= end && (mark.includes(':') || (row.phrases.length > 1 && (below?.phrases.length ?? 0) > 1));
    const beneath = isHeading && below && phraseSpans(below).find((it) => sharesColumn(it.phrase.box, phrase.box));
    return beneath && !beneath.phrase.text.includes(':') ? [placeOn(page, line + 1, beneath)] : [];
  });
}
