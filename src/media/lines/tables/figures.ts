// Tells cells with a number or a date from cells with words, by their shape and in any language.

export type FigureKind = 'decimal' | 'date' | 'whole';

/** Digits, with at most a short unit or currency on either side. */
const NUMBER = /^[^\p{L}\d]*(?:\p{Lu}\p{L}{0,2}\.?[^\p{L}\d]*)?\d[^\p{L}]*(?:\p{L}{1,3}[^\p{L}\d]*)?$/u;
/** Such as `A12`, `Q1 2024`, `VAT 20%`, `1/km` and `5-8 yrs`. */
const NAME = /^\p{L}+[^\p{L}.,\p{Sc}]*$|\p{L}.*%|%.*\p{L}|\d\/\p{L}{2}\)|\d-\d+ ?\p{L}/u;
const DATE =
  /^(?:\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?\/\d\d|\d\d\.\d\d\.|\d\d?\.?[ -]?\p{L}{3,9}\.?[ -]\d{2,4}|\d\d?\.? \p{Lu}\p{L}{2}|\p{Lu}\p{L}{2}\.? \d\d?(?:, \d{4})?)(?: \d\d?:[\d:]+)?$/u;
const MAX_LENGTH = 24;

export function figureKindOf(text: string): FigureKind | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  if (DATE.test(text)) return 'date';
  if (!NUMBER.test(text) || NAME.test(text)) return undefined;
  return /[.,]\d|[\p{Sc}%]/u.test(text) ? 'decimal' : 'whole';
}

/** A year, or a span of them, may head a column of numbers. */
export function isYear(text: string): boolean {
  return /^(?:19|20)\d\d(?:[-–/](?:\d\d){1,2})?\D?$/.test(text);
}

/** A dash or the like, which stands for no value. */
export function isPlaceholder(text: string): boolean {
  return /^(?:[^\p{L}\d#%\p{Sc}]+|n[./]?a\.?)$/iu.test(text);
}
