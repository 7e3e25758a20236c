// Tells columns of prose, which are read one after the other, from a table, which is read row by row.
import { bandsOf, isRightToLeft, type Placed } from './placed.ts';

const MIN_LINES = 3;
const MIN_CHARACTERS = 16;
/** In heights of a line. */
const MIN_GUTTER = 0.5;
const MAX_BLANK = 2.5;
/** A line of prose is about as long as its column is wide, except at the end of a paragraph. */
const FULL_LINE = 0.7;
/** Its sentences run on, so some lines start without a capital. Cells seldom do. */
const RUN_ON_SHARE = 0.25;

interface Gutter {
  left: number;
  right: number;
}

/** The phrases in blocks, in reading order. No block has columns of prose. */
export function blocksOf(placed: Placed[]): Placed[][] {
  const bands = bandsOf(placed);
  const blocks: Placed[][] = [];
  let done = 0;
  /** Gutters that part no prose, each with the band at which it ends. They are not followed again. */
  let rejected: (Gutter & { end: number })[] = [];
  for (let at = 0; at < bands.length; at++) {
    rejected = rejected.filter(({ end }) => end > at);
    for (const gap of gapsIn(bands[at] ?? [])) {
      if (rejected.some(({ left, right }) => left < gap.right && right > gap.left)) continue;
      const { gutter, start, end } = follow(gap, bands, at, done);
      const columns = columnsOf(bands.slice(start, end).flat(), gutter);
      if (!columns) {
        rejected.push({ ...gutter, end });
        continue;
      }
      blocks.push(bands.slice(done, start).flat(), ...columns.flatMap(blocksOf));
      [done, at] = [end, end - 1];
      break;
    }
  }
  return [...blocks, bands.slice(done).flat()];
}

/** The gaps of a band that have a long phrase on each side. */
function gapsIn(band: Placed[]): Gutter[] {
  const gaps: Gutter[] = [];
  if (band.length < 2) return gaps;
  let before: Placed | undefined;
  for (const it of band.toSorted((a, b) => a.left - b.left)) {
    if (before && it.left - before.right >= MIN_GUTTER * it.height && isLong(before) && isLong(it)) {
      gaps.push({ left: before.right, right: it.left });
    }
    if (!before || it.right > before.right) before = it;
  }
  return gaps;
}

/** Follows a gap down from the band `at`, and up as far as the band `first`, until text or a blank ends it. */
function follow(
  gap: Gutter,
  bands: Placed[][],
  at: number,
  first: number,
): { gutter: Gutter; start: number; end: number } {
  let gutter = gap;
  const passes = (band: Placed[] | undefined, neighbour: Placed[] = []): boolean => {
    const narrower = band && areClose(band, neighbour) ? narrowed(gutter, band) : undefined;
    gutter = narrower ?? gutter;
    return narrower !== undefined;
  };
  let [start, end] = [at, at + 1];
  while (passes(bands[end], bands[end - 1])) end++;
  while (start > first && passes(bands[start - 1], bands[start])) start--;
  return { gutter, start, end };
}

function areClose(a: Placed[], b: Placed[]): boolean {
  const top = (band: Placed[]): number => Math.min(...band.map((it) => it.top));
  const bottom = (band: Placed[]): number => Math.max(...band.map((it) => it.top + it.height));
  return Math.max(top(a) - bottom(b), top(b) - bottom(a)) < MAX_BLANK * (b[0]?.height ?? 0);
}

function narrowed(gutter: Gutter, band: Placed[]): Gutter | undefined {
  let { left, right } = gutter;
  for (const it of band) {
    if (it.right <= left || it.left >= right) continue;
    if (it.left <= left) left = it.right;
    else if (it.right >= right) right = it.left;
    else return undefined;
    if (right - left < MIN_GUTTER * it.height) return undefined;
  }
  return { left, right };
}

/** Both sides of the gutter in reading order, if both are prose. */
function columnsOf(placed: Placed[], gutter: Gutter): Placed[][] | undefined {
  const left = placed.filter((it) => it.left < gutter.left);
  const right = placed.filter((it) => it.left >= gutter.left);
  if (!isProse(left) || !isProse(right)) return undefined;
  return isRightToLeft(placed.map(({ phrase }) => phrase.text).join('')) ? [right, left] : [left, right];
}

function isProse(column: Placed[]): boolean {
  const long = column.filter(isLong);
  const widths = long.map(({ left, right }) => right - left).sort((a, b) => a - b);
  const usual = widths[widths.length >> 1] ?? 0;
  const full = long.filter(({ left, right }) => right - left >= FULL_LINE * usual);
  const runOn = full.filter(({ phrase }) => /^[\p{Ll}\p{Lo}]/u.test(phrase.text));
  return full.length >= Math.max(MIN_LINES, column.length / 2) && runOn.length >= RUN_ON_SHARE * full.length;
}

function isLong({ phrase: { text } }: Placed): boolean {
  // Bytes, so that a script with a word to a character needs fewer.
  return Buffer.byteLength(text) >= MIN_CHARACTERS && /\p{L}\s\p{L}|\p{Lo}{4}/u.test(text);
}
