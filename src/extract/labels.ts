// Labels and field names as plain words, and whether one says the other. Knows nothing of bills.
import { distance } from 'fastest-levenshtein';
import { folded } from '../text/folded.ts';

/** `Subtota1 (T.P.S.):` is "subtotal tps", and `grandTotal` is "grand total". */
export function wordsOf(label: string): string {
  const spaced = label
    .replace(/(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ')
    .replace(/(?<=(?<!\p{L})\p{L})\.(?=\p{L}(?!\p{L}))/gu, '')
    .replace(/(?<=\p{Ll}{2}[aek])1(?![.,]?\d)/gu, 'l');
  return (folded(spaced).match(/\p{L}(?:[\p{L}\d]*\p{L})?/gu) ?? []).join(' ');
}

/** Whether `label` has each word of `name` as a whole word. A long word may differ in a letter, as a plural does. */
export function hasWordsOf(name: string, label: string): boolean {
  const words = label.split(' ');
  const isIn = (wanted: string): boolean =>
    words.some((word) => word === wanted || (wanted.length > 4 && word[0] === wanted[0] && distance(word, wanted) < 2));
  return name !== '' && name.split(' ').every(isIn);
}
