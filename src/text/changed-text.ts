// Says how the text of a region that differs has changed, such as from $19 to $29.
import { installedOcr } from '../engine/models/ocr/index.ts';
import { grown, intersection, type Region } from '../image/geometry.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { Change, Comparison } from '../media/compare/compare-files.ts';
import type { Word } from '../media/lines/line.ts';
import type { Source } from '../media/source.ts';
import { readPage } from './read-page.ts';
import type { ReadOptions } from './text-page.ts';

/** Each region takes two readings, and pixels are slow to read. */
const MAX_REGIONS = { ofDocuments: 100, ofPictures: 10 };
/** A region may be one stroke of a digit. This much around it holds the whole word. */
const CONTEXT = { across: 240, down: 48 };
const MAX_HEIGHT = 240;
const MIN_CONFIDENCE = 0.8;
const MAX_CHARACTERS = 120;

type Options = Pick<ReadOptions, 'signal' | 'onProgress'>;

/** Pixels are read only if the OCR model is installed: a comparison must not start a download. */
export async function withChangedText(comparison: Comparison, options: Options = {}): Promise<Comparison> {
  const { a, b, hasPages } = comparison;
  if (!hasPages && !installedOcr()) return comparison;
  const most = hasPages ? MAX_REGIONS.ofDocuments : MAX_REGIONS.ofPictures;
  const regions: Change[] = [];
  for (const [i, change] of comparison.regions.entries()) {
    const depth = installedOcr() && i < MAX_REGIONS.ofPictures ? 'figures' : 'none';
    const isRead = i < most && change.kind === 'changed';
    const text = isRead ? await textOf(change, a.file, b.file, { ...options, depth }) : undefined;
    regions.push(text ? { ...change, text } : change);
  }
  return { ...comparison, regions };
}

async function textOf(change: Change, a: Source, b: Source, options: ReadOptions): Promise<Change['text']> {
  const { page, box, boxInA } = change;
  if (box.height > MAX_HEIGHT) return undefined;
  const [inA, inB] = await Promise.all([wordsAt(a, page, boxInA, options), wordsAt(b, page, box, options)]);
  if (!inA || !inB) return undefined;
  // Words that only moved in or out of the box have not changed. Nor has one that OCR spaced another way.
  if (joined(inA.near) === joined(inB.near)) return undefined;
  const [before, after] = [[...inA.within], [...inB.within]];
  while (before.length && before[0] === after[0]) for (const words of [before, after]) words.shift();
  while (before.length && before.at(-1) === after.at(-1)) for (const words of [before, after]) words.pop();
  return joined(before) === joined(after) ? undefined : { before: shortened(before), after: shortened(after) };
}

interface Words {
  within: string[];
  /** Those of the lines that the box touches, as far as they were read. */
  near: string[];
}

/** Nothing when they cannot be read with confidence. */
async function wordsAt(source: Source, page: number, box: Region, options: ReadOptions): Promise<Words | undefined> {
  try {
    const { size } = await source.page(page);
    const [wide, tall] = [grown(box, CONTEXT.across, size), grown(box, CONTEXT.down, size)];
    const region = { ...tall, x: wide.x, width: wide.width };
    const { lines, unread, skipped } = await readPage(source, page, { ...options, region });
    const touches = (word: Word): boolean => Boolean(intersection(core(word.box), box));
    const phrases = lines.flatMap((line) => line.phrases).filter((it) => it.words.some(touches));
    // The region's edge may cut through other lines, and leave those illegible.
    const isUnread = skipped ? skipped.some((it) => intersection(it, box)) : unread;
    if (isUnread || phrases.some(({ confidence = 1 }) => confidence < MIN_CONFIDENCE)) return undefined;
    const words = phrases.flatMap((phrase) => phrase.words);
    return { within: words.filter(touches).map(({ text }) => text), near: words.map(({ text }) => text) };
  } catch (error) {
    if (error instanceof Unshowable) return undefined;
    throw error;
  }
}

/** The boxes of close lines overlap at their tops and bottoms. */
function core(box: Region): Region {
  return { ...box, y: box.y + box.height / 8, height: (box.height * 3) / 4 };
}

function joined(words: string[]): string {
  return words.join('').replaceAll(' ', '');
}

function shortened(words: string[]): string {
  const characters = [...words.join(' ')];
  return characters.length > MAX_CHARACTERS ? `${characters.slice(0, MAX_CHARACTERS).join('')}…` : characters.join('');
}
