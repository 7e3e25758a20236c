// The words by which a question and a text are compared.
import { stemmer } from 'stemmer';
import { folded } from '../text/folded.ts';

/** They carry a question's grammar and not its subject. Other languages' weigh little, since every page has them. */
const STOP_WORDS = new Set(
  `a about all an and any are as at be been by can could did do does for from give had has have how i if in is it its
  many me much my of on once or our please say should show so tell than that the their them there these they this those
  to us was we were what when where which who whom whose why will with would you your`.split(/\s+/),
);
/** The stemmer knows English alone. Cutting long words short matches most inflections of other languages. */
const STEM_LENGTH = 7;
/** Scripts without spaces are compared by pairs of characters. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD = new RegExp(`(?=([${UNSPACED}]{2}))[${UNSPACED}]|[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, 'gu');

/** Gives a function that splits texts into stems. It remembers them, so use one for all of a document. */
export function termSplitter(): (text: string) => string[] {
  const stems = new Map<string, string>();
  return (text) => {
    const terms: string[] = [];
    for (const [match, pair] of folded(text.replace(/(?<=\p{Ll})[-\u00ad]\n(?=\p{Ll})/gu, '')).matchAll(WORD)) {
      const word = pair ?? match;
      const stem = stems.get(word) ?? stemOf(word);
      stems.set(word, stem);
      if (stem) terms.push(stem);
    }
    return terms;
  };
}

/** Gives a function that says how many of the question's terms a text has, from 0 to 1. */
export function shareOfTerms(question: string): (text: string) => number {
  const termsOf = termSplitter();
  const asked = [...new Set(termsOf(question))];
  // A stem is the start of its word, but for its last letter. Most texts are ruled out by that, far quicker than by stemming.
  const starts = asked.map((term) => term.slice(0, -1));
  return (text) => {
    const plain = folded(text);
    if (!text.includes('\n') && !starts.some((start) => plain.includes(start))) return 0;
    const terms = termsOf(text);
    return asked.filter((term) => terms.includes(term)).length / (asked.length || 1);
  };
}

function stemOf(word: string): string {
  if (STOP_WORDS.has(word)) return '';
  return /\d/.test(word) ? word : stemmer(word).slice(0, STEM_LENGTH);
}
