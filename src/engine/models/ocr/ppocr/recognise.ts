// Reads one strip, in the direction that it points.

import { drawStrip, type Raster } from '../raster.ts';
import { boundsOf, type Strip, stretchOf } from '../strip.ts';
import type { Fragment, OcrWord } from '../types.ts';
import { type Character, decode } from './ctc.ts';
import { Ink } from './ink.ts';
import type { Network } from './network.ts';
import { planesOf } from './planes.ts';

const NORMALISATION = Array(3).fill({ mean: 0.5, deviation: 0.5 });
const HEIGHT = 48;
/** The recogniser takes one step for this many pixels of width. */
const STEP = 8;
/** From this probability on, a character is beyond doubt. */
const SURE = 0.9;
/** Skipped ink that is nearer than this many pixels is part of the word. */
const WORD_MARGIN = 16;
const LEAST_PAPER = 0.5;
const RULE = /^[=二ニ一*#\s-]{2,}$/;

/** What was read of a strip, and what tells whether that is all that the strip holds. */
export interface Reading {
  strip: Strip;
  fragment: Fragment;
  /** Those of each word, placed along the strip in pixels of the page. */
  characters: Character[][];
  /** The letters that no character accounts for: their length in heights of the strip, and their share of all. */
  skipped: { length: number; share: number };
  sureWords: OcrWord[];
  /** The strip may be no text at all, but a row of one sign, or a part of a photo. */
  isTexture: boolean;
  /** The confidence of reading it the other way up, if that was tried. */
  flipped?: number;
}

export interface Recogniser {
  network: Network;
  alphabet: string[];
  page: Raster;
}

export async function recognise(recogniser: Recogniser, strip: Strip): Promise<Reading> {
  const { characters, drawn } = await run(recogniser, strip, 1);
  return readingOf(characters, strip, drawn);
}

/** Draws the strip `widening` times as wide. The characters are placed along it in pixels of the page. */
export async function spell(recogniser: Recogniser, strip: Strip, widening: number): Promise<Character[]> {
  const { characters, drawn } = await run(recogniser, strip, widening);
  return scaled(characters, strip.length / drawn.width);
}

async function run(
  { network, alphabet, page }: Recogniser,
  strip: Strip,
  widening: number,
): Promise<{ characters: Character[]; drawn: Raster }> {
  const steps = Math.max(4, Math.ceil((widening * HEIGHT * strip.length) / strip.thickness / STEP));
  const box = { x: 0, y: 0, width: steps * STEP, height: HEIGHT };
  const drawn = drawStrip(page, strip, box);
  const likeliest = await network(planesOf(drawn, box, NORMALISATION), box);
  return { characters: scaled(decode(likeliest, alphabet), STEP), drawn };
}

function scaled(characters: Character[], scale: number): Character[] {
  return characters.map((one) => ({ ...one, from: one.from * scale, to: one.to * scale }));
}

/** The characters' places are in the pixels of the `drawn` strip. */
function readingOf(characters: Character[], strip: Strip, drawn: Raster): Reading {
  const all: Character[][] = [[]];
  for (const character of characters) {
    if (character.text.trim()) all.at(-1)?.push(character);
    else all.push([]);
  }
  const groups = all.filter((group) => group.length);
  const placed = groups.map((group) => scaled(group, strip.length / drawn.width));
  const words = placed.map((group) => wordOf(group, strip));
  const inked = groups.flat();
  const confidence = inked.reduce((sum, { chance }) => sum + chance, 0) / (inked.length || 1);
  const text = words.map((word) => word.text).join(' ');
  const fragment = { text, box: boundsOf(strip), confidence: Math.round(confidence * 1000) / 1000, words };

  const ink = new Ink(drawn, inked);
  const isSure = (group: Character[] = []): boolean =>
    group.every(({ chance }) => chance >= SURE) &&
    !ink.skipped((group[0]?.from ?? 0) - WORD_MARGIN, (group.at(-1)?.to ?? 0) + WORD_MARGIN);
  const skipped = { length: ink.skipped(), share: ink.skippedShare() };
  const isDoubtful = skipped.length > 0.5 || confidence < SURE;
  return {
    strip,
    fragment,
    characters: placed,
    skipped,
    sureWords: words.filter((_, i) => isSure(groups[i])),
    isTexture: (confidence < 0.5 && ink.paperShare < LEAST_PAPER) || RULE.test(text) || (isDoubtful && ink.isPattern()),
  };
}

/** A character shows at about its middle, so a word reaches half a character further each way. */
function wordOf(characters: Character[], strip: Strip): OcrWord {
  const middles = characters.map(middleOf);
  const [first = 0, last = 0] = [middles[0], middles.at(-1)];
  const pitch = middles.length > 1 ? (last - first) / (middles.length - 1) : strip.thickness / 2;
  const reach = 0.7 * pitch;
  const [from, to] = [Math.max(0, first - reach), Math.min(strip.length, last + reach)];
  const letters = middles.map((middle) => Math.round((1000 * (middle - from)) / (to - from)) / 1000);
  return { ...spelled(characters), box: boundsOf(stretchOf(strip, from, to)), letters };
}

export function spelled(characters: Character[]): Pick<OcrWord, 'text' | 'confidence'> {
  const least = Math.min(...characters.map(({ chance }) => chance));
  return { text: characters.map(({ text }) => text).join(''), confidence: Math.round(1000 * least) / 1000 };
}

export function middleOf({ from, to }: Character): number {
  return (from + to) / 2;
}
