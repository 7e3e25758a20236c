// Finds the pages and passages of a document that bear on a question: by their words (BM25), and by their meaning.
import { shareOfTerms, termSplitter } from './terms.ts';

export interface PlainPage {
  page: number;
  text: string;
  /** How near each of its passages is to the question in meaning, as a cosine. `withSimilarities` adds them. */
  similarities?: number[];
  /** The name of its file, where it is ranked among the pages of others. */
  title?: string;
}

export interface Ranked extends PlainPage {
  /** 0 when it has no word of the question, and is not near it in meaning. */
  score: number;
}

/** BM25's usual constants: how soon repeats of a word stop counting, and how much a long text is marked down. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** Two words of the question that stand side by side in the text count this much more. */
const PAIR_WEIGHT = 0.5;
const PASSAGE_CHARACTERS = 400;
/** Texts on unrelated subjects seldom come this near. */
const MIN_SIMILARITY = 0.25;
/** A word or two come less near than a whole question does, even to a passage that has their subject in one sentence. */
const WEAK_SIMILARITY = { least: 0.15, shareOfBest: 0.75 };
/** In a fusion of rankings, a place counts 1 / (this + its rank). */
const FUSION_OFFSET = 10;
/** A table of contents has every subject's words, and no answer. */
const CONTENTS_LINE = /^.*(?:\. ?){5,} *\w+$/gm;

export interface RankOptions {
  /** Where no page is clearly near in meaning, the nearest count all the same. For a list that its reader judges. */
  takesWeakMatches?: boolean;
}

/** The best first, and equals in their own order. A page scores for all its words, its best passage and its title. */
export function rankPages<Page extends PlainPage>(
  pages: Page[],
  question: string,
  { takesWeakMatches }: RankOptions = {},
): (Page & Ranked)[] {
  const passages = pages.flatMap((page, index) => passagesOf(page.text).map(({ text }) => ({ index, text })));
  const ofBestPassage = pages.map(() => 0);
  const ofPassages = scoresOf(passages, question);
  for (const [i, { index }] of passages.entries()) {
    ofBestPassage[index] = Math.max(ofBestPassage[index] ?? 0, ofPassages[i] ?? 0);
  }
  const ofTitle = scoresOf(
    pages.map(({ title = '' }) => ({ text: title })),
    question,
  );
  const byWords = scoresOf(pages, question).map((score, i) => score + (ofBestPassage[i] ?? 0) + (ofTitle[i] ?? 0));
  const shareIn = shareOfTerms(question);
  // A title with every word of the question is what was meant, whatever the page says.
  const byMeaning = pages.map(({ title = '', similarities = [] }) =>
    shareIn(title) === 1 ? 1 : similarities.reduce((a, b) => Math.max(a, b), 0),
  );
  return bestFirst(pages, byWords, byMeaning, takesWeakMatches ? weakFloorOf(byMeaning) : MIN_SIMILARITY);
}

function weakFloorOf(similarities: number[]): number {
  const best = similarities.reduce((a, b) => Math.max(a, b), 0);
  return Math.min(MIN_SIMILARITY, Math.max(WEAK_SIMILARITY.least, WEAK_SIMILARITY.shareOfBest * best));
}

/** Runs of whole lines, each of which overlaps the next by half. The best first. */
export function rankPassages(pages: PlainPage[], question: string): (Ranked & Passage)[] {
  const passages = pages.flatMap(({ page, text, similarities }) =>
    passagesOf(text).map((passage, i) => ({ page, ...passage, similarity: similarities?.[i] ?? 0 })),
  );
  const byMeaning = passages.map(({ similarity }) => similarity);
  return bestFirst(passages, scoresOf(passages, question), byMeaning);
}

export interface Passage {
  text: string;
  /** Its first line on the page, from 0, and the one after its last. */
  start: number;
  end: number;
}

/** What the meaning model reads of each passage. A table's rules and a run of dots would only blur its vector. */
export function passageTexts(text: string): string[] {
  return passagesOf(text).map((it) => it.text.replace(CONTENTS_LINE, '').replace(/(?:\||-{3,}|\.{3,}|\s)+/g, ' '));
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

/** The two kinds of score have no common scale, so their ranks are added. Words find what meaning misses: names and numbers. */
function bestFirst<Item>(
  items: Item[],
  byWords: number[],
  similarities: number[],
  floor = MIN_SIMILARITY,
): (Item & { score: number })[] {
  const words = reciprocalRanks(byWords);
  const meaning = reciprocalRanks(similarities.map((it) => (it < floor ? 0 : it)));
  return items
    .map((item, i) => ({ ...item, score: (words[i] ?? 0) + (meaning[i] ?? 0) }))
    .sort((a, b) => b.score - a.score);
}

/** Equal scores share a rank, and 0 has none. */
function reciprocalRanks(scores: number[]): number[] {
  const ranks = new Map(scores.toSorted((a, b) => a - b).map((score, i) => [score, scores.length - i]));
  return scores.map((score) => (score > 0 ? 1 / (FUSION_OFFSET + (ranks.get(score) ?? 0)) : 0));
}

function scoresOf(texts: { text: string }[], question: string): number[] {
  const termsOf = termSplitter();
  const asked = termsOf(question);
  const weights = new Map([
    ...asked.map((term) => [term, 1] as const),
    ...asked.slice(1).map((term, i) => [`${asked[i]} ${term}`, PAIR_WEIGHT] as const),
  ]);
  const textsWith = new Map<string, number>();
  const counted = texts.map(({ text }) => {
    const terms = termsOf(text.replace(CONTENTS_LINE, ''));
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
