// Whether a document means 3 April or 4 March by `03/04/2024`.
import { folded } from '../text/folded.ts';
import { countriesIn } from './countries.ts';
import { type DateInText, orderOf } from './dates.ts';
import { Lexicon } from './invoice/lexicon.ts';
import { DATE_WORDS } from './invoice/vocabulary.ts';
import { wordsOf } from './labels.ts';
import { AMOUNT } from './numbers.ts';
import type { DateOrder } from './result.ts';

export interface DateOrders {
  dateOrder?: DateOrder;
  /** The better guess, where nothing settles the order. */
  likelyDateOrder?: DateOrder;
}

/** A date, and the line that it stands in. */
export interface DateOnLine extends DateInText {
  line: string;
}

const ORDERS: DateOrder[] = ['dmy', 'mdy'];
const MONTH_FIRST = ['US', 'PR', 'GU', 'VI', 'AS', 'MP', 'PH'];
/** These write both orders, or the year first. All others write the day first. */
const MIXED = ['CA', 'CN', 'JP', 'KR', 'TW', 'ZA'];
const DOLLARS = /(?<![A-Z])\$ ?\d/;
const WITH_DOLLAR_SIGN = ['AU', 'NZ', 'SG', 'HK', 'MX', 'AR', 'CL', 'CO', 'BR', 'MY'];
/** Other countries have this too, so it only guides a guess. */
const SALES_TAX = /\b(?:tax|gratuity)\W* {2}\d/i;
/** The US has none, and so no "tax invoice" either. */
const VALUE_ADDED_TAX = /\bVAT\b|\b(?:TAX INVOICE|Tax [Ii]nvoice)\b/;
const ADDRESSEE = /\b(?:bill(?:ed)?|ship(?:ped)?|sold|deliver|invoice) to\b|\b(?:billing|shipping|delivery) address/i;
const ADDRESS_LINES = 4;
const WEEKDAY_LANGUAGES = 'en de fr es it pt nl sv da pl cs'.split(' ');
/** A Sunday. */
const WEEK_START = Date.UTC(2000, 0, 2);
const TIME = /\d:\d\d/;
/** An item, the total, and the tax or the payment. */
const MIN_AMOUNTS = 3;
const RECENT_DAYS = 31;
const DAY_MS = 24 * 3600 * 1000;

const dateWords = new Lexicon(DATE_WORDS);

/** By the document's own dates and weekdays, else as the user chose, else by its country, else by the day of its scan. */
export function dateOrdersOf(
  dates: DateOnLine[],
  lines: string[],
  { chosen, scannedOn }: { chosen?: DateOrder; scannedOn?: string },
): DateOrders {
  const ambiguous = dates.filter(({ readings: { dmy, mdy } }) => dmy && mdy && dmy !== mdy);
  const dateOrder = orderOf(dates) ?? theOnly(ambiguous.flatMap(orderByWeekday)) ?? chosen;
  if (dateOrder || !ambiguous.length) return { dateOrder };
  const countries = [...countriesIn(lines)];
  const orders = countries.map((it) => (MIXED.includes(it) ? undefined : MONTH_FIRST.includes(it) ? 'mdy' : 'dmy'));
  const has = (pattern: RegExp): boolean => lines.some((text) => pattern.test(text));
  const soundsAmerican = (has(DOLLARS) || has(SALES_TAX)) && !has(VALUE_ADDED_TAX);
  const signs = [soundsAmerican, orders.includes('mdy'), !orders.includes('dmy')];
  // Dollars speak against a country that has none, and the customer's country alone says nothing of the writer's.
  const isContradicted =
    has(DOLLARS) && orders.includes('dmy') && !countries.some((it) => WITH_DOLLAR_SIGN.includes(it));
  const isWriters = !has(ADDRESSEE) || countriesIn(withoutAddressee(lines)).size > 0;
  const byCountry = isWriters && !isContradicted ? theOnly(orders) : undefined;
  const likelyDateOrder = signs.filter(Boolean).length > 1 ? 'mdy' : undefined;
  if (byCountry || !scannedOn || !isTillReceipt(dates, lines)) return { dateOrder: byCountry, likelyDateOrder };
  return { dateOrder: orderByScan(dates, scannedOn, likelyDateOrder), likelyDateOrder };
}

/** It has one day, which is that of its printing. An invoice, a ticket or a voucher may name a day to come. */
function isTillReceipt(dates: DateOnLine[], lines: string[]): boolean {
  const hasOtherLabel = ({ line, start }: DateOnLine): boolean => {
    const { tags } = dateWords.read(wordsOf(line.slice(0, start)));
    return [...tags.keys()].some((tag) => tag !== 'issued');
  };
  return (
    new Set(dates.map(({ readings }) => readings.dmy)).size === 1 &&
    !dates.some(hasOtherLabel) &&
    lines.some((text) => TIME.test(text)) &&
    lines.filter((text) => AMOUNT.test(text)).length >= MIN_AMOUNTS
  );
}

/**
 * A receipt is mostly scanned within weeks, and never before it is printed. A recent day is not enough by itself,
 * since people also scan a year's receipts at once: the other day must be after the scan, or against the `likely` order.
 */
function orderByScan(dates: DateInText[], scannedOn: string, likely?: DateOrder): DateOrder | undefined {
  const agesIn = (order: DateOrder): number[] =>
    dates.map(({ readings }) => (Date.parse(scannedOn) - Date.parse(readings[order] ?? '')) / DAY_MS);
  const isRecent = (order: DateOrder): boolean => agesIn(order).every((age) => age >= 0 && age <= RECENT_DAYS);
  const isFuture = (order: DateOrder): boolean => agesIn(order).every((age) => age < 0);
  const recent = theOnly(ORDERS.filter(isRecent));
  return recent === likely || ORDERS.some(isFuture) ? recent : undefined;
}

function withoutAddressee(lines: string[]): string[] {
  return lines.filter(
    (_, i) => !lines.slice(Math.max(0, i - ADDRESS_LINES), i + 1).some((text) => ADDRESSEE.test(text)),
  );
}

function theOnly(orders: (DateOrder | undefined)[]): DateOrder | undefined {
  return new Set(orders).size === 1 ? orders[0] : undefined;
}

function orderByWeekday({ line, start, end, readings }: DateOnLine): DateOrder[] {
  const beside = [
    /(\p{L}{3,})\P{L}{0,3}$/u.exec(line.slice(0, start)),
    /^[\s,(]{1,3}(\p{L}{3,})/u.exec(line.slice(end)),
  ];
  const weekdays = beside.flatMap((match) => (match?.[1] ? weekdaysNamed(folded(match[1])) : []));
  const orders = ORDERS.filter((order) => weekdays.includes(new Date(readings[order] ?? '').getUTCDay()));
  return orders.length === 1 ? orders : [];
}

/** For each language, from Sunday on. Made when it is first needed. */
let weekdayNames: string[][] | undefined;

/** By its name, or by three letters or more of it. */
function weekdaysNamed(word: string): number[] {
  weekdayNames ??= WEEKDAY_LANGUAGES.map((language) => {
    const format = new Intl.DateTimeFormat(language, { weekday: 'long', timeZone: 'UTC' });
    return Array.from({ length: 7 }, (_, day) => folded(format.format(WEEK_START + day * DAY_MS)));
  });
  return weekdayNames.map((names) => names.findIndex((name) => name.startsWith(word))).filter((day) => day >= 0);
}
