// Reads the number out of a short answer. A wrong number is worse than none, so any doubt gives null.
import { readingsOf } from '../../../../base/notations.ts';

const WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
/** Digits, with whatever separators come between them. */
const FIGURE = /[.,]?\d(?:[.,'’\s]?\d)*/g;
const MULTIPLIER = /^\s*(?:k|m|b|bn|hundred|thousand|million|billion|trillion|lakh|crore|dozen)\b/i;
/** A sign at the front, perhaps with a currency on either side: `-5`, `-US$ 5`, `CHF-5`. */
const MINUS_BEFORE =
  /^(?:[A-Z]{0,2}\p{Sc}\s?|CHF|EUR|GBP|USD)?(?:[-−–]|minus |negative )(?:[A-Z]{0,3}\p{Sc}\s?|[A-Z]{3}\s)?$/u;
const ANY_MINUS = /[-−–]|minus|negative/i;
/** Accountants' marks for a negative amount, which other people use for other things. */
const DOUBTFUL_SIGN = /^[-−–]|^[\s\p{Sc}]*\)/u;

export function readNumber(text: string): number | null {
  const figures = [...text.matchAll(FIGURE)];
  const [figure] = figures;
  if (!figure) return readWord(text);
  if (figures.length > 1) return null;

  const before = text.slice(0, figure.index);
  const after = text.slice(figure.index + figure[0].length);
  // In "Rs.50" the point belongs to the word.
  const digits = /\p{L}$/u.test(before) ? figure[0].replace(/^\./, '') : figure[0];
  if (MULTIPLIER.test(after) || DOUBTFUL_SIGN.test(after)) return null;
  const isNegative = MINUS_BEFORE.test(before);
  if (!isNegative && ANY_MINUS.test(before)) return null;

  const size = readFigure(digits, `${before}${after}`);
  if (size === null || size > Number.MAX_SAFE_INTEGER) return null;
  return size && isNegative ? -size : size;
}

function readFigure(digits: string, surroundings: string): number | null {
  const readings = readingsOf(digits).map(Number);
  if (readings.length === 1) return readings[0] ?? null;
  // 1,234 is a thousand in one country and about one in the next. Only the currency can settle it.
  const isEnglish = readings.length === 2 && /(?<!R)[$£¥₹]|\b(?:USD|GBP|JPY|INR)\b/.test(surroundings);
  return isEnglish ? Number(digits.replace(',', '')) : null;
}

function readWord(text: string): number | null {
  const index = WORDS.indexOf(text.trim().toLowerCase());
  return index < 0 ? null : index;
}
