// Text in a script that the recogniser lacks. It skips such letters, or gives those of its own that look most like them.

import { degreesOf, type Strip, turned } from '../strip.ts';
import type { Fragment, OcrResult, OcrWord } from '../types.ts';
import type { Reading } from './recognise.ts';

/** Reads a strip with the data of the user's languages. */
export type FallbackOcr = (strip: Strip) => Promise<Fragment | undefined>;

/** Below this, a strip is also read the other way up. Real letters then read much worse. */
export const UNSURE = 0.88;
const FLIP_LEAD = 0.15;
const SAMPLES = 3;
/** Shares of a page's text that are foreign. Past `MOSTLY`, what only looks like Latin is distrusted too. */
const [SOME, MOSTLY] = [0.25, 0.5];
const LEAST_CONFIDENCE = 0.5;
/** The confidence that the fallback OCR needs to fill an unread line, and to replace one that may be right. */
const FALLBACK = { least: 0.7, sure: 0.88 };
/** The alphabet has a part of Greek and of Vietnamese, and drops their other letters unseen. */
const HALF_KNOWN = /\p{sc=Greek}.*\p{sc=Greek}\p{sc=Greek}|[ơưƠƯ\u1ea0-\u1ef9]/u;
/** Only letters that Cyrillic and Greek have too. */
const LOOKALIKES = /^[\P{L}ABCEHIKMNOPTXYZaceopxy\p{sc=Greek}]+$/u;
/** Letters and digits by turns within a word. */
const JUMBLE = /\d\p{L}+\d|\p{L}\d+\p{L}/u;
const NUMBER = /^\P{L}*\d\P{L}*\d\P{L}*$/u;

/** The strip's length in units of its height, each of which holds about two letters. */
const lengthOf = ({ strip }: Reading): number => strip.length / strip.thickness;

/** A smudge, handwriting or a row of icons may look the same, but they are short, and few on their page. */
export function isForeign(reading: Reading): boolean {
  const { fragment, skipped, isTexture } = reading;
  if (isTexture) return false;
  return (skipped.length >= 0.8 && skipped.share >= 0.25) || isMisread(reading) || HALF_KNOWN.test(fragment.text);
}

function isMisread(reading: Reading): boolean {
  const { fragment, flipped = 0 } = reading;
  const { confidence, text } = fragment;
  // Hebrew passes for digits one way up, and better for capitals the other way.
  if (lengthOf(reading) < 2.3 || !(/\p{L}/u.test(text) || flipped > confidence)) return false;
  if (confidence >= UNSURE) return false;
  const isJumble = JUMBLE.test(text) && !reading.sureWords.some(hasLetters);
  return confidence < 0.65 || confidence - flipped < FLIP_LEAD || isJumble;
}

/** Foreign beyond doubt, however much other text there is. Stamps and handwriting are taller than the `usual` strip. */
function isPlainlyForeign(reading: Reading, usual: number): boolean {
  const { skipped, fragment, strip } = reading;
  if (skipped.length >= 1.4 && skipped.share >= 0.4) return true;
  return (
    lengthOf(reading) >= 4 && (HALF_KNOWN.test(fragment.text) || (isMisread(reading) && strip.thickness < 1.5 * usual))
  );
}

/** Gives no letters for text in an unknown script, but its place, and those of its numbers that are beyond doubt. */
export async function separateForeign(
  readings: Reading[],
  direction: number,
  fallback?: FallbackOcr,
): Promise<OcrResult> {
  const total = (some: Reading[]): number => some.reduce((sum, reading) => sum + lengthOf(reading), 0);
  const foreign = readings.filter(isForeign);
  const share = total(foreign) / total(readings.filter((it) => foreign.includes(it) || hasLetters(it.fragment)));
  const usual = readings.map(({ strip }) => strip.thickness).sort((a, b) => a - b)[readings.length >> 1] ?? 0;
  const hasForeign = share >= SOME || foreign.some((it) => isPlainlyForeign(it, usual));

  // Where most text is foreign, only the fallback OCR can tell which way is up.
  const isUpsideDown = fallback && share >= MOSTLY && (await readsBetterFlipped(foreign, fallback));

  const result: OcrResult = { by: 'ppocr', fragments: [], unread: [], degrees: 0 };
  for (const reading of readings) {
    const { fragment, strip, skipped, sureWords } = reading;
    const isDoubtful = skipped.length >= 0.5 || (hasLetters(fragment) && sureWords.length < fragment.words.length);
    const mayPassForLatin = hasLetters(fragment) && LOOKALIKES.test(fragment.text);
    const isUnread =
      (hasForeign && (foreign.includes(reading) || (share >= SOME && isDoubtful && fragment.confidence < UNSURE))) ||
      (share >= MOSTLY && !reading.isTexture && (isDoubtful || mayPassForLatin));
    const other =
      isUnread || isDoubtful || (hasForeign && mayPassForLatin)
        ? await fallback?.(isUpsideDown ? turned(strip, 2) : strip)
        : undefined;
    if (other && (isUnread ? isLikelyOther(other, fragment) : isSurelyOther(other))) {
      result.fragments.push(other);
      result.isMixed = true;
    } else if (isUnread) {
      result.unread.push(fragment.box);
      result.fragments.push(...numbersOf(reading));
    } else if (fragment.confidence >= LEAST_CONFIDENCE) result.fragments.push(fragment);
  }
  if (result.fragments.length) result.degrees = degreesOf(direction + (isUpsideDown ? Math.PI : 0));
  return result;
}

async function readsBetterFlipped(readings: Reading[], fallback: FallbackOcr): Promise<boolean> {
  let lead = 0;
  for (const { strip } of readings.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, SAMPLES)) {
    lead += ((await fallback(turned(strip, 2)))?.confidence ?? 0) - ((await fallback(strip))?.confidence ?? 0);
    if (Math.abs(lead) > 2 * FLIP_LEAD) break;
  }
  return lead > FLIP_LEAD;
}

function hasLetters({ text }: OcrWord): boolean {
  return /\p{L}/u.test(text);
}

/** Without the right data the fallback OCR gives Latin letters too, so those count only where both models agree. */
function isLikelyOther(other: Fragment, first: Fragment): boolean {
  const count = (letters: RegExp): number => other.text.match(letters)?.length ?? 0;
  const isMostlyOther = 2 * count(/\p{sc=Latin}/gu) < count(/\p{L}/gu) || HALF_KNOWN.test(other.text);
  return isSurelyOther(other) || (other.confidence >= FALLBACK.least && (isMostlyOther || other.text === first.text));
}

function isSurelyOther({ text, confidence }: Fragment): boolean {
  return confidence >= FALLBACK.sure && /[^\P{L}\p{sc=Latin}]{2}|[\u1ea0-\u1ef9]/u.test(text);
}

function numbersOf({ sureWords, fragment }: Reading): Fragment[] {
  const numbers = sureWords.filter(({ text }) => NUMBER.test(text));
  return numbers.map((word) => ({ ...word, confidence: fragment.confidence, words: [word] }));
}
