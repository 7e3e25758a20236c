// Pictures that come as base64: in a field for it, or pasted into text.

import { Unshowable } from '../image/unshowable.ts';
import { isPicture, sniff } from './file-type.ts';
import type { Bytes } from './image-loader.ts';

export const DATA_URL_PREFIX = /^data:[^,]{0,200},/;
/** A data URL's prefix, or the way that one of our formats starts in base64. */
const PASTE_START =
  /(data:image\/[\w.+-]+;base64,|(?<![\w+/])(?=iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|Qk[0-3]|SUkq|TU0A|AAA[AB]|JVBERi|PHN2Zy|PD94bW))/;
const DIGIT = '[A-Za-z0-9+/]';
/** `base64` wraps at 76 characters, and `openssl` at 64. */
const WRAP = `(?<=(?<!${DIGIT})(?:${DIGIT}{76}|${DIGIT}{64}))\\r?\\n${DIGIT}`;
/** Lazy, since a group repeated for each line of a photo overflows the stack. */
const PASTED_PICTURE = new RegExp(
  `${PASTE_START.source}(${DIGIT}[A-Za-z0-9+/\\r\\n]*?(?<=${DIGIT})(?!${DIGIT}|${WRAP})=*)`,
  'g',
);
/** Anything shorter is a sample that the text talks about. */
const MIN_PASTED_LENGTH = { inUrl: 64, bare: 200 };

/** The text, with what `replace` gives in the place of each picture. */
export function replacePasted(text: string, replace: (base64: string) => string): string {
  return text.replace(PASTED_PICTURE, (whole, prefix: string, base64: string) => {
    if (base64.length < MIN_PASTED_LENGTH[prefix ? 'inUrl' : 'bare']) return whole;
    return prefix || holdsPicture(base64) ? replace(base64) : whole;
  });
}

export function bytesOf(base64: string): Bytes {
  const notBase64 = new Unshowable('damaged', 'Its content is not base64. Encode the file again.');
  return decodeBase64(base64) ?? (() => Promise.reject(notBase64));
}

export function holdsPicture(base64: string): boolean {
  const bytes = decodeBase64(base64);
  return bytes !== undefined && isPicture(sniff(bytes));
}

/** Node's decoder skips what is not base64, which would turn a mistake into a damaged picture with no cause. */
export function decodeBase64(written: string): Buffer | undefined {
  const base64 = written.trimStart().replace(DATA_URL_PREFIX, '');
  return /[^\w+/=\s-]/.test(base64) ? undefined : Buffer.from(base64, 'base64');
}
