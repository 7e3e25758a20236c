// Tells random characters from words, and follows a key through the gaps that OCR and wrapping put into it.
import { lead, type Span, WRAP } from './secret.ts';

/** The characters of keys, with the letters that OCR takes them for. Dots and slashes only join such pieces. */
export const KEY_SIGN = String.raw`[\w+~\u00c0-\u04ff-]`;

const NEXT = new RegExp(
  String.raw`([./|]{1,3}| |[./]?(?:\r?\n|\v) {0,12}[./]?)(${KEY_SIGN}+(?:={1,2}(?![^\s"',]))?)`,
  'y',
);
const PREVIOUS = new RegExp(`(?<!${KEY_SIGN})(${KEY_SIGN}+)([./|]{1,3}| |[./]?\\v[./]?|(?<=-)\\n)$`);
const WORD = /^[A-Z]?[a-z]+$/;
const PEM_LINE = /^-*(END|BEGIN)$|^(KEY|CERTIFICATE)-*$/;
/** The longest piece before a key that is looked at. */
const REACH = 400;

/** Random letters and digits change their class at about 45% of places, and names in camel case at about 15%. */
export function isJumbled(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.join('').length ?? 0;
  const length = count(/[A-Za-z\d]/g);
  // A hash stays one when OCR has taken its 0 for an O, or its c for a C.
  const isHex = length >= 12 && count(/[\dA-Fa-fOolI]/g) >= 0.92 * length;
  const changes = count(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g);
  const hasBothCases = Math.min(count(/[a-z]/g), count(/[A-Z]/g)) >= Math.max(1, 0.1 * length);
  return hasBothCases && !isHex && changes >= Math.max(2, 0.21 * length) && count(/[a-z]{4,}/g) < 0.45 * length;
}

/** Weaker than `isJumbled`, for a text that a prefix or its neighbour has already given away. */
export function hasCapitalsThroughout(text: string): boolean {
  return /[a-z]/.test(text) && text.replace(/[^A-Z]/g, '').length >= text.length / 6;
}

/** With the pieces after it that belong to it. */
export function withTail(text: string, { start, end }: Span): Span {
  for (;;) {
    NEXT.lastIndex = end;
    const [matched, gap = '', piece = ''] = NEXT.exec(text) ?? [];
    if (!matched) return { start, end };
    const after = text.slice(end + matched.length, end + matched.length + 2);
    const isName = /^(=[^\s=]|:)/.test(after);
    const isProse = WORD.test(piece) && !/^["'`]/.test(after) && (piece.length > 5 || /^[ ,]/.test(after));
    // A key that has filled a whole line is cut anywhere, so its end may look like a word.
    const hasFilledLine = gap.includes(WRAP) && text.slice(start, end).includes(WRAP);
    if (isName || !belongs(piece, wrapAfter(text[end - 1], gap), isProse && !hasFilledLine)) return { start, end };
    end += matched.length;
  }
}

/** With the pieces before it that belong to it, back to `limit` at most. */
export function withHead(text: string, { start, end }: Span, limit: number): Span {
  for (;;) {
    const [matched, piece = '', gap = ''] = PREVIOUS.exec(lead(text, start, Math.min(REACH, start - limit))) ?? [];
    if (!matched || !belongs(piece, wrapAfter(piece.at(-1), gap), WORD.test(piece))) return { start, end };
    start -= matched.length;
  }
}

/** A browser breaks a long word after a hyphen, however much room its line has left. */
function wrapAfter(sign: string | undefined, gap: string): string {
  return sign === '-' && gap === '\n' ? WRAP : gap;
}

function belongs(piece: string, gap: string, isProse: boolean): boolean {
  if (PEM_LINE.test(piece)) return false;
  if (gap.includes(WRAP)) return !isProse;
  if (/\s/.test(gap)) return isJumbled(piece) || (gap !== ' ' && piece.endsWith('='));
  return !/^[a-z]{3,}$/.test(piece) && (piece.length < 12 || hasCapitalsThroughout(piece));
}
