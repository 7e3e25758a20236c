// Whether a text bears an answer out. This does not depend on the model, so it can outweigh the model's doubt.
import { termSplitter } from '../../search/terms.ts';
import { withDigits } from './number-words.ts';

export const SENTENCE_END: RegExp = /(?<=[.?!]["”)]?\s)/;
const MAX_SENTENCE_WORDS = 60;
/** Of the words in a text. Prose has at least the one share, and a table or a bill less than the other. */
const LOWER_CASE_SHARE = { prose: 1 / 2, table: 1 / 3 };
const MIN_SHARED_TERMS = 2;

/** The sentences that hold all the words that the answer adds to the question. */
export function sentencesQuoted(answer: string, question: string, text: string): string[] {
  const termsOf = splitterWithDigits();
  const asked = termsOf(question);
  const news = [...termsOf(answer)].filter((term) => !asked.has(term));
  const holdsAll = (terms: Set<string>): boolean => news.every((term) => terms.has(term));
  return news.length ? text.split(SENTENCE_END).filter((sentence) => holdsAll(termsOf(sentence))) : [];
}

/** Whether the answer is quoted from the sentence that has the most of the question's words. */
export function isQuotedFromBestSentence(answer: string, question: string, text: string): boolean {
  const termsOf = splitterWithDigits();
  const asked = termsOf(question);
  const sharedBy = (sentence: string): number => [...termsOf(sentence)].filter((term) => asked.has(term)).length;
  const most = text
    .split(SENTENCE_END)
    .filter(isProse)
    .reduce((best, sentence) => Math.max(best, sharedBy(sentence)), MIN_SHARED_TERMS);
  return sentencesQuoted(answer, question, text).some((sentence) => isProse(sentence) && sharedBy(sentence) === most);
}

export function readsAsProse(text: string): boolean {
  return lowerCaseShare(text) >= LOWER_CASE_SHARE.prose;
}

/** Not the opposite of `readsAsProse`: a text with many names or numbers is neither. */
export function readsAsTable(text: string): boolean {
  return lowerCaseShare(text) < LOWER_CASE_SHARE.table;
}

function lowerCaseShare(text: string): number {
  const words = wordsIn(text);
  return words.filter((word) => /^\p{Ll}/u.test(word)).length / words.length;
}

/** In a table or a bill, words that stand near one another need not belong together. */
function isProse(sentence: string): boolean {
  return wordsIn(sentence).length <= MAX_SENTENCE_WORDS && readsAsProse(sentence);
}

function wordsIn(text: string): string[] {
  return text.trim().split(/\s+/);
}

function splitterWithDigits(): (text: string) => Set<string> {
  const split = termSplitter();
  return (text) => new Set(split(withDigits(text)));
}
