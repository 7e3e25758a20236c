// The dates in a line of text.
import { distance } from 'fastest-levenshtein';
import { folded } from '../text/folded.ts';
import type { CharRange } from './char-range.ts';
import type { DateOrder } from './result.ts';

export interface DateInText extends CharRange {
  /** As `YYYY-MM-DD`, under each order in which it is a date. `03/04/2024` has two, `7 May 2014` has `any`. */
  readings: Partial<Record<DateOrder | 'any', string>>;
  /** As in `03.04.2024`, which hardly anybody writes with the month first. */
  isDotted?: boolean;
  /** Eight digits and no mark, which may as well be some other number. */
  isBare?: boolean;
  /** The day that three pairs of digits are if the year comes first. */
  yearFirst?: string;
}

const LANGUAGES = 'en de fr es it pt nl sv da nb fi pl cs sk hu ro tr id ms ru uk el'.split(' ');
/** A year of two digits from here on is in the last century. */
const PIVOT_YEAR = 70;

const MISREAD_ZERO = /(?<!\p{L})O(?=\d[./-]\d)|(?<=\d[./-]2?)O(?=\d)|(?<=\d[./-]2)C(?=\d\d)/gu;
const START = String.raw`(?<![\d]|\d[./-])`;
/** A mark may join a date to its time, and OCR may drop the space between them. */
const END = String.raw`(?:(?=[./-]?\d\d?:\d\d)|(?!\d|[./:-]\d))`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d|\d\d)`;
const LONG_YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|º)?`;
/** OCR may take an O for a zero, and the l of `Jul15` for a one. */
const MONTH = String.raw`(?<name>\p{L}{3,12}|(?<!\d)0[ck]t\p{L}*|n0v\p{L}*|ju1(?=\d\d\D))\.?`;
const GAP = String.raw`(?: de | of | del |[\s,./'’-]{0,3})`;

/** The year before each era's first: those of Japan, by name and by initial, and that of Taiwan. */
const ERAS: Record<string, number> = {
  令和: 2018,
  R: 2018,
  平成: 1988,
  H: 1988,
  昭和: 1925,
  S: 1925,
  大正: 1911,
  民國: 1911,
  民国: 1911,
};
/** Thailand counts its years from here. */
const BUDDHIST_ERA = -543;

const FORMS = [
  // `H 12.03.24` is a letter and a Western date.
  String.raw`(?<![a-z\d])(?<era>${Object.keys(ERAS).join('|')})(?:\.|(?<![a-z]) | (?=\d\D))?(?<year>\d{1,3}|元) ?[-/.年] ?(?<month>\d\d?) ?[-/.月] ?(?<day>\d\d?)(?:日|${END})`,
  String.raw`${START}(?<day>\d\d?)(?<mark>[-/.])(?<month>\d\d?)\k<mark>(?<buddhist>25[3-9]\d)${END}`,
  String.raw`(?<!\d)${LONG_YEAR} ?[-/.年년] ?(?<month>\d\d?) ?[-/.月월] ?(?<day>\d\d?)(?:[日일]|${END})`,
  String.raw`(?:${START}|(?<=\d{4}-|[./]\d\d-))(?<first>\d\d?) ?(?<mark>[-/.]) ?(?<second>\d\d?) ?\k<mark> ?${YEAR}(?:${END}|(?=-\d\d?[./]))`,
  // Between the other parts of a reference, as in `K1/28.07.2021/27662`.
  String.raw`(?<=\d[/-])(?<first>\d\d)(?<mark>\.)(?<second>\d\d)\.${LONG_YEAR}(?!\d)`,
  // As C's `ctime` writes it: `Sun Jun 24 20:49:53 2018`.
  String.raw`(?<=\b(?:sun|mon|tue|wed|thu|fri|sat) )${MONTH} {1,2}${DAY} {1,2}\d\d:\d\d:\d\d (?:[a-z]{3,4} )?${LONG_YEAR}${END}`,
  // In `Table 1  Aug 31, 18` and `#2 Aug 31'18`, the first number is no day.
  String.raw`${START}${DAY}${GAP}${MONTH}${GAP}${YEAR}${END}(?!(?<!\d{4})(?:, |['’])(?:20)?\d\d(?![\d:.]))`,
  String.raw`(?<!\p{L})${MONTH}${GAP}${DAY}[\s,./'’-]{1,3}${YEAR}${END}`,
  // OCR drops the apostrophe of `Aug28'23`, or takes it for a colon. The time after it tells that 2023 is not meant as a year.
  String.raw`(?<!\p{L})${MONTH}(?<day>\d\d):?(?<year>\d\d)(?= {1,2}\d\d?:\d\d)`,
  `${START}${LONG_YEAR}${GAP}${MONTH}${GAP}${DAY}${END}`,
  String.raw`(?<!\w)(?<year>20\d\d)(?<month>\d\d)(?<day>\d\d)(?!\w)`,
  String.raw`(?<!\w)(?<first>\d\d)(?<second>\d\d)(?<year>20\d\d)(?!\w)`,
].map((form) => new RegExp(form, 'giu'));

export function datesIn(printed: string): DateInText[] {
  // Each wide character becomes one narrow one, so that spans stay as they are.
  const text = printed.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')).replace(MISREAD_ZERO, '0');
  if (!/\d\d|\d[-/.月]\d/.test(text)) return [];
  const dates: DateInText[] = [];
  for (const form of FORMS) {
    for (const { 0: written, index: start, groups = {} } of text.matchAll(form)) {
      const end = start + written.length;
      if (dates.some((other) => other.start < end && other.end > start)) continue;
      const readings = readingsOf(groups);
      if (!Object.keys(readings).length) continue;
      const yearFirst = /^\d\d\D\d\d\D\d\d$/.test(written)
        ? isoDate(`20${groups.first}`, groups.second, groups.year)
        : undefined;
      dates.push({ start, end, readings, isDotted: groups.mark === '.', isBare: /^\d+$/.test(written), yearFirst });
    }
  }
  return dates.sort((a, b) => a.start - b.start);
}

/** A value that is a date, perhaps with a weekday or a time. */
export function asDate(value: string): DateInText | undefined {
  const [date, other] = datesIn(value.replace(/(?<=\d)T(?=\d)/, ' '));
  const rest = date && value.slice(0, date.start) + value.slice(date.end);
  return !other && !date?.isBare && rest !== undefined && /^(\p{L}+day,?)?[\s\d:.,+TZ-]*([ap]m)?$/iu.test(rest)
    ? date
    : undefined;
}

/** A card terminal prints `18/09/24` for 24 September 2018. That shows where the document has the day in another form. */
export function withYearFirst<It extends DateInText>(dates: It[]): It[] {
  const days = new Set(
    dates.flatMap(({ readings, yearFirst }) => Object.values(readings).filter((day) => day !== yearFirst)),
  );
  return dates.map((date) =>
    date.yearFirst && days.has(date.yearFirst) ? { ...date, readings: { any: date.yearFirst } } : date,
  );
}

/** The order that a document's own dates show, as `25/04/2024` does, or `03/04/2024` beside `3 April 2024`. */
export function orderOf(dates: DateInText[]): DateOrder | undefined {
  const certain = new Set(dates.map(({ readings }) => readings.any));
  const shows = (order: DateOrder, other: DateOrder): boolean =>
    dates.some(({ readings, isBare }) => {
      const [own, rival] = [readings[order], readings[other]];
      return !isBare && own !== undefined && (rival === undefined || (certain.has(own) && !certain.has(rival)));
    });
  const [dayFirst, monthFirst] = [shows('dmy', 'mdy'), shows('mdy', 'dmy')];
  return dayFirst === monthFirst ? undefined : dayFirst ? 'dmy' : 'mdy';
}

/** The days that it may be. With two, the first reads the day first. */
export function daysOf({ readings, isDotted }: DateInText, order?: DateOrder): string[] {
  const settled = readings[order ?? (isDotted ? 'dmy' : 'any')];
  return settled ? [settled] : [...new Set(Object.values(readings))];
}

function readingsOf(groups: Record<string, string>): DateInText['readings'] {
  const { month, day, name, first, second } = groups;
  const fullYear = yearOf(groups);
  const all = first
    ? { dmy: isoDate(fullYear, second, first), mdy: isoDate(fullYear, first, second) }
    : { any: isoDate(fullYear, name ? (monthNamed(name) ?? misreadMonth(name, groups.year)) : month, day) };
  return Object.fromEntries(Object.entries(all).filter(([, date]) => date));
}

function yearOf({ year = '', era, buddhist }: Record<string, string>): string {
  if (buddhist) return String(BUDDHIST_ERA + Number(buddhist));
  if (era) return String((ERAS[era] ?? Number.NaN) + (year === '元' ? 1 : Number(year)));
  return year.length > 2 ? year : `${Number(year) < PIVOT_YEAR ? 20 : 19}${year}`;
}

function isoDate(year: string, month = '', day = ''): string | undefined {
  const iso = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(iso).toJSON()?.startsWith(iso) ? iso : undefined;
}

/** For each language, made when it is first needed: the months as they stand in a date. */
const monthNames = new Map<string, string[]>();

/** By its name, or by three letters or more of it. */
function monthNamed(written: string): string | undefined {
  const word = folded(written).replace('0', 'o').replace('1', 'l').replace(/^mrz$/, 'marz').replace(/^mrt$/, 'maart');
  for (const language of LANGUAGES) {
    const names = monthNames.get(language) ?? monthsIn(language);
    monthNames.set(language, names);
    const index = names.findIndex((name) => name.startsWith(word));
    if (index >= 0) return String(index + 1);
  }
  return undefined;
}

/** Between a day and a full year, a word with one wrong letter is still a month. */
function misreadMonth(written: string, year = ''): string | undefined {
  const word = folded(written);
  if (word.length < 4 || year.length < 4) return undefined;
  const isNear = (name: string): boolean => name.length === word.length && distance(name, word) === 1;
  const months = new Set([...monthNames.values()].map((names) => names.findIndex(isNear) + 1).filter(Boolean));
  return months.size === 1 ? [...months].join() : undefined;
}

function monthsIn(language: string): string[] {
  const format = new Intl.DateTimeFormat(language, { day: 'numeric', month: 'long', timeZone: 'UTC' });
  const partsOf = (month: number): Intl.DateTimeFormatPart[] => format.formatToParts(Date.UTC(2000, month));
  return Array.from({ length: 12 }, (_, i) => folded(partsOf(i).find(({ type }) => type === 'month')?.value ?? ''));
}
