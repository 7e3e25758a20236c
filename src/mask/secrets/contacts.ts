// E-mail addresses and phone numbers.
import { type MetadataJson, parsePhoneNumberFromString } from 'libphonenumber-js/core';
import phoneData from 'libphonenumber-js/min/metadata';
import { lead, type Secret, spanOf } from './secret.ts';

const LETTER = String.raw`A-Za-z\d\u00c0-\u04ff`;
const AT_DOMAIN = new RegExp(String.raw`@[ \v]?(?:[${LETTER}\v-]{1,63}\.){1,6}\v?[A-Za-z]\v?[A-Za-z]{1,23}`, 'g');
/** OCR may put a space before the @, but so does a mention in a chat. */
const MAILBOX = new RegExp(String.raw`(?:[${LETTER}._%+'\v-]+|[${LETTER}]+[._\d][${LETTER}._]* )$`);
const WORD_BEFORE_WRAP = /^(?:to|at|is|and|or|for|from|with|by|contact|e-?mail|\w+\.(?=\v[A-Z]))\v/i;
/** A picture for sharp screens, a shell's prompt, and a Git remote. */
const NO_DOMAIN = /\.(?:png|jpe?g|gif|webp|svg|[jt]s|css|service)$/;
const LOGIN = /:\/\/[^\s/]*$/;

const INTERNATIONAL = /(?<![\w+])\(?\+ ?[1-9](?:[ ().\u00a0–-]{0,2}[\n\v]?[\dO]){6,18}/g;
/** North American numbers, and those that start with a trunk prefix, as most others do. */
const NATIONAL =
  /(?<![\w.+-]|\d )(?:(?:1[ -])?(?:\([2-9]\d\d\)\s?|[2-9]\d\d[-.][\n\v]?)[2-9]\d\d[-. ][\n\v]?\d{4}|\(?0[1-9]\d{0,3}\)?(?:(?:\s| ?\/ ?)\d{2,8}){1,4}|0[1-9]\d{0,2}-\d{3,4}-\d{4})(?![\w-]|[.:/]\d)/g;
const LABELLED =
  /\b(?:(?:tele)?phone|tel|telefon|téléphone|mobile?|cell|fax|whatsapp|call(?: us| me)?(?: on| at)?)(?:[ _](?:number|no))?[\s.:="'|]{1,6}(\(?\d(?:[ ().-]{0,2}\v?\d){6,13})(?![\d:])/gi;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d[-./]\d\d[-./]\d{4}/;

export function* emails(text: string): Iterable<Secret> {
  for (const match of text.matchAll(AT_DOMAIN)) {
    const { start: at, end } = spanOf(match);
    const before = lead(text, at, 80);
    const mailbox = MAILBOX.exec(before)?.[0]
      .replace(WORD_BEFORE_WRAP, '')
      .replace(/^['\v]+/, '');
    const isOther = NO_DOMAIN.test(match[0]) || LOGIN.test(before) || /^:[~/]/.test(text.slice(end, end + 2));
    if (mailbox && mailbox !== 'git' && !isOther) yield { kind: 'email', start: at - mailbox.length, end };
  }
}

export function* phones(text: string): Iterable<Secret> {
  for (const { index: start, 0: written } of text.matchAll(INTERNATIONAL)) {
    const length = lengthOfInternational(written);
    if (length) yield { kind: 'phone', start, end: start + length };
  }
  for (const { index: start, 0: written } of text.matchAll(NATIONAL)) {
    // The number may be followed by another, on its line or the next.
    const number = written.replace(/^\D?0/, '') === written ? written : startsOf(written).findLast(hasNationalLength);
    if (number && !number.includes('\t')) yield { kind: 'phone', start, end: start + number.length };
  }
  for (const match of text.matchAll(LABELLED)) {
    const [{ end }, number = ''] = [spanOf(match), match[1]];
    if (!DATE.test(number)) yield { kind: 'phone', start: end - number.length, end };
  }
}

/** The longest start of it that is a number of its country. One on a single line comes first. */
function lengthOfInternational(written: string): number | undefined {
  if (DATE.test(written.slice(1)) || /^\+\d+\.\d+$/.test(written)) return undefined;
  const numbers = startsOf(written).map((start) => ({
    start,
    parsed: parsePhoneNumberFromString(`+${start.replaceAll('O', '0').replace(/\D/g, '')}`, phoneData as MetadataJson),
  }));
  const onOneLine = numbers.filter(({ start }) => !start.includes('\n'));
  const best =
    onOneLine.findLast(({ parsed }) => parsed?.isValid()) ??
    numbers.findLast(({ parsed }) => parsed?.isValid()) ??
    numbers.findLast(({ parsed }) => parsed?.isPossible());
  return best?.start.length;
}

/** It up to the end of each group of digits. */
function startsOf(written: string): string[] {
  return [...written.matchAll(/[\dO]+/g)].map((group) => written.slice(0, spanOf(group).end));
}

function hasNationalLength(written: string): boolean {
  const { length } = written.replace(/\D/g, '');
  return length >= 10 && length <= 12 && !/^\d{4} \d{4} \d{4}$|\n.*\n/s.test(written);
}
