// In Indian scripts some vowels are drawn before the consonants that they follow in speech, and in Unicode.
import type { FileWord } from '../../page-text.ts';

/** The leading vowels of Devanagari, Bengali, Gurmukhi, Gujarati, Oriya, Tamil and Malayalam. */
const LEADING = '[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48]';
const NUKTA = '[\u093c\u09bc\u0a3c\u0abc\u0b3c]';
/** Joins consonants into one cluster. Tamil's does not. */
const VIRAMA = '[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d]';
const STARTS_WITH_VOWEL = new RegExp(`^${LEADING}\\p{L}`, 'u');
const SYLLABLE = new RegExp(`(${LEADING})(\\p{L}${NUKTA}?(?:${VIRAMA}\\p{L}${NUKTA}?)*)`, 'gu');

/** No word starts with such a vowel, so one that does shows that the page has its glyphs' order. */
export function inSpokenOrder(words: FileWord[]): FileWord[] {
  if (!words.some(({ text }) => STARTS_WITH_VOWEL.test(text))) return words;
  return words.map((word) => ({ ...word, text: word.text.replace(SYLLABLE, '$2$1').normalize('NFC') }));
}
