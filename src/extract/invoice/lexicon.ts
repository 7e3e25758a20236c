// Looks a label's words up in a vocabulary. Only whole words match, so "Grande" is not "grand", nor "Ground" "round".
import { distance } from 'fastest-levenshtein';
import { LRUCache } from 'lru-cache';
import { entriesOf } from './vocabulary.ts';

export interface Reading<Tag> {
  /** What its known words mean, each with the number of words that say so. */
  tags: Map<Tag, number>;
  /** The words that are in no entry. */
  unknown: string[];
}

const MAX_PHRASE_WORDS = 4;
/** Shorter parts would be found in many a word that is no compound. */
const MIN_PART = 3;
const MAX_COMPOUND = 32;
/** From these lengths on, OCR may have replaced a letter of a word, and may have added or dropped one. */
const MISREAD_FROM = { replaced: 5, added: 7 };
const UNSPACED = /\p{sc=Han}|\p{sc=Hangul}/u;

export class Lexicon<Tag extends string> {
  readonly #tags = new Map<string, Tag>();
  readonly #readings = new LRUCache<string, Reading<Tag>>({ max: 2000 });

  constructor(vocabulary: Record<Tag, string>) {
    for (const [tag, list] of Object.entries<string>(vocabulary)) {
      for (const entry of entriesOf(list).map(shapeOf)) if (!this.#tags.has(entry)) this.#tags.set(entry, tag as Tag);
    }
  }

  /** `words` are as `wordsOf` gives them. With `mayBeMisread`, a long word may have one wrong letter. */
  read(words: string, mayBeMisread = false): Reading<Tag> {
    const key = `${mayBeMisread} ${words}`;
    const reading = this.#readings.get(key) ?? this.#read(words.split(' ').filter(Boolean), mayBeMisread);
    this.#readings.set(key, reading);
    return reading;
  }

  #read(words: string[], mayBeMisread: boolean): Reading<Tag> {
    const reading: Reading<Tag> = { tags: new Map(), unknown: [] };
    for (let at = 0; at < words.length; ) {
      const [word = '', ...rest] = words.slice(at, at + MAX_PHRASE_WORDS).map(shapeOf);
      const phrases = rest.map((_, i) => [word, ...rest.slice(0, i + 1)]);
      const phrase = phrases.findLast((it) => this.#tags.has(it.join(' ')));
      const entries = phrase ? [phrase.join(' ')] : (this.#partsOf(word) ?? (mayBeMisread ? this.#nearest(word) : []));
      const length = phrase?.length ?? 1;
      for (const tag of entries.flatMap((entry) => this.#tags.get(entry) ?? [])) {
        reading.tags.set(tag, (reading.tags.get(tag) ?? 0) + length / entries.length);
      }
      if (!entries.length) reading.unknown.push(words[at] ?? '');
      at += length;
    }
    return reading;
  }

  /** The entries that make up all of a word: a compound such as "Kartenzahlung", or words whose space OCR dropped. */
  #partsOf(word: string): string[] | undefined {
    if (this.#tags.has(word)) return [word];
    if (UNSPACED.test(word)) return [...this.#tags.keys()].filter((it) => UNSPACED.test(it) && word.includes(it));
    if (word.length > MAX_COMPOUND) return undefined;
    for (let end = word.length - MIN_PART; end >= MIN_PART; end--) {
      const [first, others] = [word.slice(0, end), word.slice(end)];
      if (this.#tags.has(`${first} ${others}`)) return [`${first} ${others}`];
      const rest = this.#tags.has(first) && this.#partsOf(others);
      if (rest) return [first, ...rest];
    }
    return undefined;
  }

  #nearest(word: string): string[] {
    if (word.length < MISREAD_FROM.replaced) return [];
    const slack = word.length < MISREAD_FROM.added ? 0 : 1;
    for (const entry of this.#tags.keys()) {
      if (Math.abs(entry.length - word.length) <= slack && distance(entry, word) < 2) return [entry];
    }
    return [];
  }
}

/** OCR cannot tell 0 from O, nor 1 from l and I. */
function shapeOf(word: string): string {
  return word.replaceAll('0', 'o').replace(/[1l]/g, 'i');
}
