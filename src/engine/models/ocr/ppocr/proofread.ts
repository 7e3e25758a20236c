// A character that was unsure is read twice more, drawn in other ways, and the three readings vote.
import { type Strip, stretchOf } from '../strip.ts';
import type { OcrWord } from '../types.ts';
import type { Character } from './ctc.ts';
import { middleOf, type Reading, spelled } from './recognise.ts';

/** Gives the characters of a strip that is drawn `widening` times as wide. */
export type Spell = (strip: Strip, widening: number) => Promise<Character[]>;

/** Of ten ways of drawing, blurred and bolder ones among them, these two mended the most words of scanned bills. */
const VIEWS = [
  { thinning: 0.85, widening: 0.85 },
  { thinning: 1, widening: 1.35 },
];
const SURE = 0.8;
/** A strip that is less sure as a whole is a smudge, or in another script. */
const LEAST_CONFIDENCE = 0.7;
/** How much is read on either side of a word, in thicknesses of its strip. */
const CONTEXT = 1;
const LETTER_OR_DIGIT = /[\p{sc=Latin}\d]/u;

export async function proofread(reading: Reading, spell: Spell): Promise<Reading> {
  const { strip, fragment, isTexture } = reading;
  if (isTexture || fragment.confidence < LEAST_CONFIDENCE) return reading;
  const words: OcrWord[] = [];
  for (const [i, word] of fragment.words.entries()) {
    const characters = reading.characters[i] ?? [];
    const needsVote = characters.length > 1 && characters.some(isUnsure);
    words.push(needsVote ? { ...word, ...spelled(await voteOn(characters, strip, spell)) } : word);
  }
  return { ...reading, fragment: { ...fragment, words, text: words.map(({ text }) => text).join(' ') } };
}

function isUnsure({ text, chance }: Character): boolean {
  return chance < SURE && LETTER_OR_DIGIT.test(text);
}

async function voteOn(word: Character[], strip: Strip, spell: Spell): Promise<Character[]> {
  const [first = 0, last = 0] = [word[0]?.from, word.at(-1)?.to];
  const start = Math.max(0, first - CONTEXT * strip.thickness);
  const stretch = stretchOf(strip, start, Math.min(strip.length, last + CONTEXT * strip.thickness));
  const readings: Character[][] = [];
  for (const { thinning, widening } of VIEWS) {
    const read = await spell({ ...stretch, thickness: thinning * strip.thickness }, widening);
    readings.push(read.map((one) => ({ ...one, from: start + one.from, to: start + one.to })));
  }
  return elect(word, readings);
}

/** Only replaces characters, since most that a second reading adds or drops are wrong. */
export function elect(word: Character[], readings: Character[][]): Character[] {
  const middles = word.map(middleOf);
  const reach = (Math.max(...middles) - Math.min(...middles)) / (word.length - 1) / 2;
  return word.map((own) => {
    if (!isUnsure(own)) return own;
    const gapTo = (other: Character): number => Math.abs(middleOf(other) - middleOf(own));
    const others = readings.flatMap((read) =>
      read
        .filter((other) => gapTo(other) < reach && LETTER_OR_DIGIT.test(other.text))
        .sort((a, b) => gapTo(a) - gapTo(b))
        .slice(0, 1),
    );
    const votes = [own, ...others];
    const tally = votes.map(({ text }) => ({
      ...own,
      text,
      chance: votes.reduce((sum, vote) => sum + (vote.text === text ? vote.chance : 0), 0) / (readings.length + 1),
    }));
    return tally.reduce((best, it) => (it.chance > best.chance ? it : best));
  });
}
