// The numbers in a line of print.
import { readingsOf } from '../../base/notations.ts';
import type { Span } from './print.ts';

export interface NumberInText extends Span {
  /** Without the sign, as `1234.5`. Digits are kept as text, so that none of a long number is lost. */
  readings: string[];
  isNegative: boolean;
  /** `money` has cents or a currency. A `part` belongs to something longer, such as a date or `HB-20931`. */
  kind: 'money' | 'percent' | 'plain' | 'part';
  /** A reader took its decimal mark for a space. */
  isMended?: true;
}

export const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|(?<!\p{L})(?:RM|Rs|Rp|kr|Kč|zł|Ft|Fr|USD|EUR|GBP|CHF|JPY|CNY|INR|MYR|SGD|AUD|CAD|NZD|HKD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|AED)\.?(?!\p{L}))`;

const FIGURE = /(?:(?<![\p{L}\d.,])[.,])?\d+(?:[.,'’]\d+)*/uy;
/** A space may group thousands, or stand between two numbers. Both are kept. */
const GROUPED = /[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+(?:[.,]\d+)?(?!\d)/y;
const SPLIT_CENTS = /\d+(?:[.,] | [.,]?)\d\d(?![\d.,:/%-])/y;
const MINUS_BEFORE = new RegExp(String.raw`(?<![\p{L}\d-])(?:[-−–](?:${CURRENCY} ?)?|${CURRENCY} ?[-−–] ?)$`, 'u');
const BRACKET_BEFORE = new RegExp(String.raw`\((?:${CURRENCY} ?)?$`, 'u');
const BRACKET_AFTER = new RegExp(String.raw`^(?: ?${CURRENCY})?\)`, 'u');
const CURRENCY_BEFORE = new RegExp(`${CURRENCY} {0,2}[-−–(]?$`, 'u');
const CURRENCY_AFTER = new RegExp(`^(?:[.,][-–]| ?${CURRENCY}| ?[円元원])`, 'u');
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
    const number = numberAt(text, from, figure);
    numbers.push(isInside || grouped ? { ...number, kind: 'part' } : number);
    if (grouped) longest = from + grouped.length;
  }
  return numbers.filter(({ readings }) => readings.length);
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
  const isNegative = MINUS_BEFORE.test(before) || isBracketed || (hasCents && /^(-|\s?CR)(\s|$)/.test(after));
  return { start, end, readings: readingsOf(figure), isNegative, kind };
}

/** A value that is one number and nothing else but its currency, such as `34.73` or `$1,234.50`. */
export function asNumber(value: string | number): NumberInText | undefined {
  const text = String(value).trim();
  if (typeof value === 'number') {
    return { start: 0, end: text.length, readings: [String(Math.abs(value))], isNegative: value < 0, kind: 'plain' };
  }
  const [number] = numbersIn(text);
  const rest = number && (text.slice(0, number.start) + text.slice(number.end)).replace(new RegExp(CURRENCY, 'u'), '');
  return rest !== undefined && /^[\s()−–-]*$/.test(rest) ? number : undefined;
}

/** Of `1,234`, the larger reading: an amount seldom has three decimals. */
export function numberOf({ readings, isNegative }: NumberInText): number {
  const size = Math.max(...readings.map(Number));
  return isNegative && size ? -size : size;
}
