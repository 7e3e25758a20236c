// Whether a text that was found is only a part of what is printed there.
import { type TextLocation, textAt } from '../document.ts';

const JOINED_BEFORE = /[\p{L}\d](?<!\b(?:no|nr|tel))[-/_]$/iu;
const JOINED_AFTER = /^[-/_][\p{L}\d]/u;
/** As in an account's or a phone's number. */
const LAST_GROUP = /\d \d{2,4}$/;
const NEXT_GROUP = /^ \d{2,4}(?![\p{L}\d]|[.,:/-]\d)/u;
const NEGATION = /\b(?:not|non|nicht|niet|pas)[ -]$/i;
const CONTEXT = 12;

export function isPartOfLonger(place: TextLocation): boolean {
  const { page, pieces } = place;
  const [first, last = first] = [pieces[0], pieces.at(-1)];
  const before = page.lines[first.line]?.text.slice(Math.max(0, first.start - CONTEXT), first.start) ?? '';
  const after = page.lines[last.line]?.text.slice(last.end, last.end + CONTEXT) ?? '';
  const text = textAt(place);
  const isCode = /^\S*\d\S*$/.test(text);
  return (
    (/^\d/.test(text) && /\d[.,]$/.test(before)) ||
    (/\d$/.test(text) && /^[.,]\d/.test(after)) ||
    (isCode && (JOINED_BEFORE.test(before) || JOINED_AFTER.test(after))) ||
    (LAST_GROUP.test(text) && NEXT_GROUP.test(after)) ||
    NEGATION.test(before)
  );
}
