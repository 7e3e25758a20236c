// The search of conversations, as a function for queries. SQLite's own matching knows the cases of ASCII alone.
import { folded } from '../../text/folded.ts';

/** A phrase in quotes, or a word. The quote of a phrase that is still being typed is not closed yet. */
const TERM = /["«»「」]([^"«»「」]*)["«»「」]?|(?<!\S)'([^']+)'(?!\S)|[^\s"«»「」]+/g;
/** What may stand between a phrase's words, also in a file's name or in Markdown. */
const GAP = /[\s_*-]+/g;

/** 1 when the text has every word, and the words of each quoted phrase side by side. */
export function hasWords(text: string, words: string): number {
  const within = folded(text);
  const has = ([word, double, single]: RegExpExecArray): boolean => {
    const phrase = double ?? single;
    if (phrase === undefined) return within.includes(word);
    return within.replace(GAP, ' ').includes(phrase.replace(GAP, ' ').trim());
  };
  return Number([...folded(words).matchAll(TERM)].every(has));
}
