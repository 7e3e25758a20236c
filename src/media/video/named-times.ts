// The times of a video that a question names, as in "at 1:05" or "between 10 and 20 seconds". Pure.
import { inMilliseconds, type TimeRange } from './time-range.ts';

const NUMBER = String.raw`\d{1,5}(?:[.,]\d{1,3})?`;
const SECONDS = "(?:s|secs?|se(?:co|ku|gu)nd[a-z]{0,2})(?![a-z'’])|秒|초";
const MINUTES = String.raw`(?:m(?=\d)|(?:mins?|minut[a-z]{1,2})(?![a-z]))|分钟?|분`;
const TO = ' ?(?:[-–—]|to|and|until|bis|und) ?';
/** A length of time, which is no moment. */
const LASTING = String.raw`\b(?:for|last|every|than) `;

const CLOCK = String.raw`(?<clock>\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,3})?)(?![\d:]| ?[ap]\.?m\b)`;
const WITH_MINUTES = `(?<minutes>${NUMBER})[ -]?(?:${MINUTES})(?:(?: and|,)? ?(?<and>${NUMBER}) ?(?:${SECONDS}))?`;
/** In "10 to 20 seconds", the first number has the unit of the second. */
const IN_SECONDS = `(?<seconds>${NUMBER})(?:(?:st|nd|rd|th)?[ -]?(?:${SECONDS})|(?=${TO}${NUMBER} ?(?:${SECONDS})))`;
const UNIT_FIRST = `second (?<second>${NUMBER})|minute (?<minute>${NUMBER})`;
const TIME = new RegExp(
  String.raw`(?<![\w:.]|${LASTING})(?:${CLOCK}|${WITH_MINUTES}|${IN_SECONDS}|${UNIT_FIRST})`,
  'gi',
);
const JOINED = new RegExp(`^${TO}$`, 'i');

export function namedTimes(question: string): TimeRange[] {
  const words = question.replace(/\s+/g, ' ');
  const spans: TimeRange[] = [];
  let end = 0;
  for (const match of words.matchAll(TIME)) {
    const at = secondsOf(match.groups ?? {});
    const last = spans.at(-1);
    if (last && last[0] === last[1] && last[0] < at && JOINED.test(words.slice(end, match.index))) last[1] = at;
    else spans.push([at, at]);
    end = match.index + match[0].length;
  }
  return spans;
}

function secondsOf({ clock, minutes, minute, and, seconds, second }: Partial<Record<string, string>>): number {
  const fields = clock?.split(':') ?? [minutes ?? minute ?? '0', and ?? seconds ?? second ?? '0'];
  return inMilliseconds(fields.reduce((sum, field) => 60 * sum + Number(field.replace(',', '.')), 0));
}
