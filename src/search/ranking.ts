// Finds the pages and passages of a document that bear on a question, by BM25.
import { termSplitter } from './terms.ts';

export interface PlainPage {
  page: number;
  text: string;
}

export interface Ranked extends PlainPage {
  /** 0 when it has no word of the question. */
  score: number;
}

/** BM25's usual constants: how soon repeats of a word stop counting, and how much a long text is marked down. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** Two words of the question that stand side by side in the text count this much more. */
const PAIR_WEIGHT = 0.5;
const PASSAGE_CHARACTERS = 400;
/** A table of contents has every subject's words, and no answer. */
const CONTENTS_LINE = /^.*(?:\. ?){5,} *\w+$/gm;

/** The best first, and equals in their own order. A page scores for all its words, and for its best passage. */
export function rankPages(pages: PlainPage[], question: string): Ranked[] {
  const byPassage = new Map<number, number>();
  for (const { page, score } of rankPassages(pages, question).reverse()) byPassage.set(page, score);
  const bodies = pages.map(({ text }) => text.replace(CONTENTS_LINE, ''));
  const scores = scoresOf(bodies, question);
  return bestFirst(pages.map((it, i) => ({ ...it, score: (scores[i] ?? 0) + (byPassage.get(it.page) ?? 0) })));
}

/** Runs of whole lines, each of which overlaps the next by half. The best first. */
export function rankPassages(pages: PlainPage[], question: string): (Ranked & Passage)[] {
  const passages = pages.flatMap(({ page, text }) => passagesOf(text).map((passage) => ({ page, ...passage })));
  const bodies = passages.map(({ text }) => text.replace(CONTENTS_LINE, ''));
  const scores = scoresOf(bodies, question);
  return bestFirst(passages.map((passage, i) => ({ ...passage, score: scores[i] ?? 0 })));
}

interface Passage {
  text: string;
  /** Its first line on the page, from 0, and the one after its last. */
  start: number;
  end: number;
}

function passagesOf(text: string): Passage[] {
  const lines = text.split('\n');
  const passages: Passage[] = [];
  for (let [start, end] = [0, 0]; text && end < lines.length; start = Math.ceil((start + end) / 2)) {
    let length = 0;
    for (end = start; end < lines.length && length < PASSAGE_CHARACTERS; end++) length += lines[end]?.length ?? 0;
    passages.push({ start, end, text: lines.slice(start, end).join('\n') });
  }
  return passages;
}

function bestFirst<Item extends Ranked>(items: Item[]): Item[] {
  return items.sort((a, b) => b.score - a.score);
}

function scoresOf(texts: string[], question: string): number[] {
  const termsOf = termSplitter();
  const asked = termsOf(question);
  const weights = new Map([
    ...asked.map((term) => [term, 1] as const),
    ...asked.slice(1).map((term, i) => [`${asked[i]} ${term}`, PAIR_WEIGHT] as const),
  ]);
  const textsWith = new Map<string, number>();
  const counted = texts.map((text) => {
    const terms = termsOf(text);
    const counts = new Map<string, number>();
    for (const [i, term] of terms.entries()) {
      if (!weights.has(term)) continue;
      for (const key of [term, `${terms[i - 1]} ${term}`]) if (weights.has(key)) increment(counts, key);
    }
    for (const key of counts.keys()) increment(textsWith, key);
    return { counts, length: terms.length };
  });

  const usualLength = counted.reduce((sum, { length }) => sum + length, 0) / texts.length;
  return counted.map(({ counts, length }) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / usualLength);
    return [...counts].reduce((score, [key, times]) => {
      const found = textsWith.get(key) ?? 0;
      const rarity = Math.log(1 + (texts.length - found + 0.5) / (found + 0.5));
      return score + ((weights.get(key) ?? 0) * rarity * times) / (times + damping);
    }, 0);
  });
}

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
