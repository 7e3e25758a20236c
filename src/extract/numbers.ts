// The numbers in a line of text.
import { readingsOf } from '../base/notations.ts';
import type { CharRange } from './char-range.ts';

export interface NumberInText extends CharRange {
  /** Without the sign, as `1234.5`. Digits are kept as text, so that none of a long number is lost. */
  readings: string[];
  isNegative: boolean;
  /** `money` has cents or a currency. A `part` belongs to something longer, such as a date or `HB-20931`. */
  kind: 'money' | 'percent' | 'plain' | 'part';
  hasCurrency?: boolean;
  /** OCR took its decimal mark for a space. */
  isMended?: true;
  /** Marked `DR` or the like. That is a minus on a bank account, and none on a bill. */
  isDebit?: true;
}

export const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|(?<!\p{L})(?:RM|Rs|Rp|kr|kn|Kč|Kc|zł|Ft|Fr|Euro?|EURO|HRK|USD|EUR|GBP|CHF|JPY|CNY|INR|MYR|SGD|AUD|CAD|NZD|HKD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|AED)\.?(?!\p{L}))`;

/** Text that has an amount with cents. */
export const AMOUNT = /\d[.,]\d\d(?![\d.,/-])/;

const FIGURE = /(?:(?<![\p{L}\d.,])[.,])?\d+(?:[.,'’]\d+)*/uy;
/** A space may group thousands, or stand between two numbers. Both are kept. */
const GROUPED = /[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+(?:[.,]\d+)?(?!\d)/y;
const SPLIT_CENTS = /(?<!\d:)\d+(?:[.,] | [.,]?)\d\d(?![\d.,:/%-])/y;
/** As in `$24⁹⁹` and `24€⁹⁹`. One raised digit is a footnote's number. */
const RAISED_CENTS = /^[.,\p{Sc}]?([⁰¹²³⁴-⁹]{2})(?![⁰¹²³⁴-⁹])/u;
const MINUS = '[-−–‐‑‒－]';
const MINUS_BEFORE = new RegExp(
  String.raw`(?<![\p{L}\d-])(?:${MINUS}(?:${CURRENCY} ?)?|${CURRENCY} ?${MINUS} ?)$`,
  'u',
);
/** At the start of a cell or after a colon. After a word or a number, a dash with a space only parts the two. */
const SPACED_MINUS_BEFORE = new RegExp(`(?:^| {2}|[:=] ?)(?:${MINUS}|\\./\\.) (?:${CURRENCY} ?)?$`, 'u');
/** Japanese accounts write a minus so. Elsewhere, and before a percentage, it means a rise. */
const TRIANGLE_BEFORE = new RegExp(`[▲△] ?(?:${CURRENCY} ?)?$`, 'u');
const JAPANESE = /[¥￥\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|^\s*[▲△] ?[\d,]+\s*$| {2}[▲△] ?[\d,]+(?: {2}|$)/u;
/** A dash that starts a line is a bullet, if words follow the amount. */
const BULLET = new RegExp(`^\\s*${MINUS} (?:${CURRENCY} ?)?[\\d.,]+(?: ?${CURRENCY})? (?!${CURRENCY})\\p{L}`, 'u');
const RANGE_AFTER = new RegExp(`^(?: ?${CURRENCY})?${MINUS} (?:${CURRENCY} ?)?\\d`, 'u');
const DATE = /(?<![\d./-])\d\d?([./-])\d\d?\1(?:19|20)\d\d(?![\d./-])/g;
const MINUS_AFTER = new RegExp(String.raw`^(?: ?${CURRENCY})?(?:${MINUS}(?:\s|$)|\s?CR(?:\s|$)| ${MINUS}$)`, 'u');
/** A German bank's debit. After a decimal point, `S` is the code of a tax rate. */
const SOLL_AFTER = new RegExp(`^(?: ?${CURRENCY})? {0,2}(?:S|Soll)(?: {2}|$| ${CURRENCY})`, 'u');
const DEBIT_AFTER = new RegExp(String.raw`^(?: ?${CURRENCY})? {0,2}(?:DR|Dr|DB|OD)\.?(?: {2}|$)`, 'u');
const PHONE_LABEL =
  /(?<!\p{L})(?:t[eé]l(?:[eé](?:phone|fono?|foon|fax))?|phone|ph|fax|mobile?|cell|hotline|call(?: us)?(?: on| at)?|電話|电话|전화|тел)(?: ?(?:no|nr|number|番号))?[\s.:：#]*$/iu;
/** Groups of digits, perhaps with a country code, or an area code in brackets. */
const DIGIT_GROUPS =
  /(?<![\d.,])\+?(?:\(\+?\d{1,5}\) ?)?\d+(?:(?:[ .\u00a0/-]| [-/] | ?\(\d{1,5}\) ?)\d+)*(?![.,]?\d)/gu;
const MIN_PHONE_DIGITS = 7;
const BRACKET_BEFORE = new RegExp(String.raw`\((?:${CURRENCY} ?)?$`, 'u');
const BRACKET_AFTER = new RegExp(String.raw`^(?: ?${CURRENCY})?\)`, 'u');
const CURRENCY_BEFORE = new RegExp(`${CURRENCY} {0,2}[-−–(]?$`, 'u');
const CURRENCY_AFTER = new RegExp(`^(?:[.,][-–]| ?${CURRENCY}(?!\\d)| ?[円元원])`, 'u');
const MISREAD_ZERO = /[Oo](?=[.,]\d\d)(?<!\p{Ll}.|No|NO)|(?<=\d[.,]\d?)[Oo](?!\p{Ll})/gu;
const CONTEXT = 12;

export function numbersIn(written: string, { fromPixels = false } = {}): NumberInText[] {
  const text = fromPixels ? written.replace(MISREAD_ZERO, '0') : written;
  const numbers: NumberInText[] = [];
  let longest = 0;
  for (const { index: start } of text.matchAll(/[.,]?\d|(?<=[.,])\d/g)) {
    const at = (pattern: RegExp, from: number): string | undefined => {
      pattern.lastIndex = from;
      return pattern.exec(text)?.[0];
    };
    if (start < (numbers.at(-1)?.end ?? 0)) continue;
    const from = at(FIGURE, start) ? start : start + 1;
    const figure = at(FIGURE, from) ?? '';
    const isInside = from < longest;
    const grouped = isInside ? undefined : at(GROUPED, from);
    const split = fromPixels && !isInside && !grouped ? at(SPLIT_CENTS, from) : undefined;
    if (grouped) numbers.push(numberAt(text, from, grouped));
    if (split) numbers.push({ ...numberAt(text, from, split, split.replace(/\D+/, '.')), isMended: true });
    const raised = isInside ? undefined : withRaisedCents(text, from, grouped ?? figure);
    if (raised) {
      if (grouped) numbers.pop();
      numbers.push(raised, { ...numberAt(text, from, grouped ?? figure), kind: 'part' });
      continue;
    }
    const number = numberAt(text, from, figure);
    numbers.push(isInside || grouped ? { ...number, kind: 'part' } : number);
    if (grouped) longest = from + grouped.length;
  }
  const phones = numbers.length ? phoneNumbersIn(text) : [];
  const isInPhone = ({ start, end }: CharRange): boolean =>
    phones.some((phone) => start < phone.end && end > phone.start && (start > phone.start || end < phone.end));
  return numbers.filter(({ readings }) => readings.length).map((it) => (isInPhone(it) ? { ...it, kind: 'part' } : it));
}

function withRaisedCents(text: string, start: number, whole: string): NumberInText | undefined {
  const [written, cents] = RAISED_CENTS.exec(text.slice(start + whole.length)) ?? [];
  if (!cents || /[.,]\d\d?$/.test(whole)) return undefined;
  return numberAt(text, start, whole + written, `${whole.replace(/\D/g, '')}.${cents.normalize('NFKC')}`);
}

/** Known by a label, or by a form that no amounts have: `+44 20 7946 0958`, `01326 555 019`, `(555) 123 4567`. */
function phoneNumbersIn(text: string): CharRange[] {
  const withoutDates = text.replace(DATE, (date) => '_'.repeat(date.length));
  return [...withoutDates.matchAll(DIGIT_GROUPS)].flatMap(({ 0: written, index: start }) => {
    const end = start + written.length;
    if (written.replace(/\D/g, '').length < MIN_PHONE_DIGITS || CURRENCY_AFTER.test(text.slice(end))) return [];
    const isLabelled = PHONE_LABEL.test(text.slice(0, start));
    const hasCents = /\.\d\d(?: |$)/.test(written) && !/^\d\d(?:\.\d\d){4}$/.test(written);
    const hasForm = /^[+(]|^0\d|^(?:1[ -])?\d{3}[ .-]\d{3}[ .-]\d{4}$/.test(written);
    return isLabelled || (hasForm && !hasCents) ? { start, end } : [];
  });
}

function numberAt(text: string, start: number, written: string, figure = written): NumberInText {
  const end = start + written.length;
  const [before, after] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
  const hasCents = /[.,]\d\d$/.test(figure);
  const hasCurrency = CURRENCY_BEFORE.test(before) || CURRENCY_AFTER.test(after);
  const isJoined = /[\p{L}\d][-/]$|\d[:.,]$/u.test(before) || /^[-/:]\d/.test(after);
  const kind = /^ ?%/.test(after)
    ? 'percent'
    : isJoined && !hasCents && !hasCurrency
      ? 'part'
      : hasCents || hasCurrency
        ? 'money'
        : 'plain';
  const isBracketed = kind === 'money' && BRACKET_BEFORE.test(before) && BRACKET_AFTER.test(after);
  const isNegative =
    MINUS_BEFORE.test(before) ||
    isBracketed ||
    (kind !== 'percent' && TRIANGLE_BEFORE.test(before) && JAPANESE.test(text)) ||
    (/,\d\d$/.test(figure) && SOLL_AFTER.test(text.slice(end))) ||
    (kind === 'money' && hasLooseMinus(text, start, end));
  const isDebit = kind === 'money' && DEBIT_AFTER.test(text.slice(end));
  return { start, end, readings: readingsOf(figure), isNegative, kind, hasCurrency, ...(isDebit && { isDebit }) };
}

function hasLooseMinus(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const isBullet = !/\d/.test(before) && BULLET.test(text);
  return (SPACED_MINUS_BEFORE.test(before) && !isBullet) || (MINUS_AFTER.test(after) && !RANGE_AFTER.test(after));
}

/** A value that is one number and nothing else but its currency, such as `34.73` or `$1,234.50`. */
export function asNumber(value: string | number): NumberInText | undefined {
  const text = String(value).trim();
  if (typeof value === 'number') {
    return { start: 0, end: text.length, readings: [String(Math.abs(value))], isNegative: value < 0, kind: 'plain' };
  }
  const [number] = numbersIn(text);
  const rest = number && (text.slice(0, number.start) + text.slice(number.end)).replace(new RegExp(CURRENCY, 'u'), '');
  return rest !== undefined && /^[\s()−–▲△-]*$/.test(rest) ? number : undefined;
}

/** Of `1,234`, the larger reading: an amount seldom has three decimals. */
export function numberOf({ readings, isNegative }: NumberInText): number {
  const size = Math.max(...readings.map(Number));
  return isNegative && size ? -size : size;
}
