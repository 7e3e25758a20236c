// Numbers with more digits than a double holds. They are kept as strings, which no JSON parser rounds.
import { pointerTo } from './json-schema.ts';
import { parseJson } from './text.ts';

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Whether this spells a JSON number whose digits could change if it were read as one. */
export function isLongNumber(value: unknown): value is string {
  if (typeof value !== 'string' || !NUMBER.test(value)) return false;
  const number = Number(value);
  if (/^-?\d+$/.test(value)) return !Number.isSafeInteger(number);
  return significantDigits(value) !== significantDigits(String(number));
}

/** Like `parseJson`, but a long number becomes the string of its digits. */
export function parseJsonExactly(text: string): unknown {
  if (parseJson(text) === undefined) return undefined;
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isLongNumber(token) ? `"${token}"` : token)));
}

/** A copy for a validator, in which the long numbers at these JSON Pointers are doubles. Distinct ones stay distinct. */
export function roundedAt(data: unknown, pointers: ReadonlySet<string>): unknown {
  const taken = new Map<number, string>();
  const rounded = (digits: string): number => {
    let number = Number(digits);
    while (Number.isFinite(number) && (taken.get(number) ?? digits) !== digits) {
      number += Math.max(Math.abs(number) * Number.EPSILON, Number.MIN_VALUE);
    }
    taken.set(number, digits);
    return number;
  };
  const copy = (value: unknown, pointer: string): unknown => {
    if (pointers.has(pointer) && isLongNumber(value)) return rounded(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, i) => copy(item, `${pointer}/${i}`));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, pointerTo(pointer, key))]));
  };
  return copy(data, '');
}

function significantDigits(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ''))?.[0] ?? '';
}
