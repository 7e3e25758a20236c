// Which of a bill's dates is its own. That one often has no label, but a time of day, and is printed again.
import {
  confidenceOf,
  dayOf,
  isStruck,
  type LocatedDate,
  lineOf,
  type ParsedDocument,
  textAt,
  uncertaintyOf,
} from '../document.ts';
import { dateMeaning } from './meanings.ts';
import type { Option, Ranked, Ranker } from './ranking.ts';

/** A date in a line of more words is part of a sentence. */
const MAX_LINE_WORDS = 4;
const YEAR_MS = 365 * 24 * 3600 * 1000;
/** Bills are seldom older, and OCR makes such years of serial numbers. */
const FIRST_LIKELY_YEAR = '2000';

/** One option for each day, at the place that says best that it is the bill's. */
export const issueDates: Ranker<LocatedDate> = { optionsOf, winnerOf };

/** A stay is billed at its end, though its start comes first and has a time of day. */
function winnerOf(best: Ranked<LocatedDate>, ranked: Ranked<LocatedDate>[]): Ranked<LocatedDate> {
  const isStart = best.features.labelledStart && !best.features.labelled;
  return (isStart && ranked.find(({ features }) => features.labelledEnd && features.recurs)) || best;
}

export function meaningOfDate({ label }: LocatedDate): ReturnType<typeof dateMeaning> {
  return dateMeaning(label.words);
}

function optionsOf(document: ParsedDocument): Option<LocatedDate>[] {
  const { dates, pages } = document;
  const byDay = new Map<string, LocatedDate[]>();
  for (const date of dates.filter((it) => !isStruck(it))) {
    const day = dayOf(date, document);
    if (!byDay.get(day)?.push(date)) byDay.set(day, [date]);
  }
  const days = [...byDay.keys()];
  const sorted = days.toSorted();
  const isFarFrom = (day: string, other = day): boolean => Math.abs(Date.parse(day) - Date.parse(other)) > YEAR_MS;
  const latest = sorted.findLast((day) => !isFarFrom(day, days[0]));
  const commonest = days.reduce((a, b) => ((byDay.get(b)?.length ?? 0) > (byDay.get(a)?.length ?? 0) ? b : a), '');

  return [...byDay].map(([day, all]) => {
    const item = all.reduce((best, it) => (fitness(it) > fitness(best) ? it : best));
    const features = {
      bias: 1,
      labelled: all.some((it) => meaningOfDate(it) === 'issued' && !it.label.isHeading),
      labelledOther: all.every((it) => (meaningOfDate(it) ?? 'issued') !== 'issued'),
      labelledStart: days.length > 1 && all.some((it) => meaningOfDate(it) === 'start'),
      labelledEnd: all.some((it) => meaningOfDate(it) === 'end'),
      hasTime: all.some(hasTime),
      recurs: Math.log(Math.min(all.length, 4)),
      first: day === days[0],
      latest: day === latest && days.length > 1,
      farFromCommonest: isFarFrom(day, commonest),
      unlikelyYear: day < FIRST_LIKELY_YEAR || Date.parse(day) > Date.now() + YEAR_MS,
      fullYear: all.some((it) => textAt(it).includes(day.slice(0, 4))),
      bare: all.every(({ isBare }) => isBare),
      inSentence: all.every((it) => it.label.words.split(' ').length > MAX_LINE_WORDS),
      besideAmount: all.every((it) => /\d[.,]\d\d(?![\d.,:/-])/.test(lineOf(it)?.text.slice(it.end) ?? '')),
      laterPage: all.every(({ page }) => page !== pages[0]),
    };
    const checks = {
      recurs: all.length > 1,
      unlikely: features.bare || features.unlikelyYear,
      unsureDigit: all.length === 1 ? 2 * uncertaintyOf(item) : 0,
    };
    return { item, features, checks };
  });
}

function fitness(date: LocatedDate): number {
  const meaning = meaningOfDate(date);
  const byLabel = meaning === 'issued' ? 2 : meaning ? 0 : 1;
  return byLabel + 3 * Number(Boolean(date.readings.any)) - 6 * Number(Boolean(date.isBare)) + confidenceOf(date);
}

function hasTime(date: LocatedDate): boolean {
  return /\d:\d\d/.test(lineOf(date)?.text ?? '');
}
