// Whether a text bears an answer out. This does not depend on the model, so it can outweigh the model's doubt.
import { termSplitter } from '../../search/terms.ts';
import { withDigits } from './number-words.ts';

const SENTENCE_END = /(?<=[.?!]["”)]?)\s+/;
const MAX_SENTENCE_WORDS = 60;
/** In a table or a bill, words that stand near one another need not belong together. Prose is mostly in lower case. */
const MIN_LOWER_CASE_SHARE = 0.5;
const MIN_SHARED_TERMS = 2;

/** Whether the answer is quoted from the sentence that has the most of the question's words. */
export function isQuotedFromBestSentence(answer: string, question: string, text: string): boolean {
  const split = termSplitter();
  const termsOf = (words: string): string[] => split(withDigits(words));
  const asked = new Set(termsOf(question));
  const news = termsOf(answer).filter((term) => !asked.has(term));
  const sentences = text
    .split(SENTENCE_END)
    .filter(isProse)
    .map((sentence) => new Set(termsOf(sentence)))
    .map((terms) => ({ terms, shared: [...asked].filter((term) => terms.has(term)).length }));
  const most = sentences.reduce((best, { shared }) => Math.max(best, shared), MIN_SHARED_TERMS);
  const quotes = ({ terms, shared }: (typeof sentences)[number]): boolean =>
    shared === most && news.every((term) => terms.has(term));
  return news.length > 0 && sentences.some(quotes);
}

function isProse(sentence: string): boolean {
  const words = sentence.split(/\s+/);
  const lower = words.filter((word) => /^\p{Ll}/u.test(word));
  return words.length <= MAX_SENTENCE_WORDS && lower.length >= MIN_LOWER_CASE_SHARE * words.length;
}
