// Which way a page's writing runs. The strips' shapes tell its axis, and reading a few tells which end comes first.
import { facing, type Strip, stretchOf, turned } from '../strip.ts';
import { isForeign, UNSURE } from './foreign.ts';
import type { Reading } from './recognise.ts';

export type ReadStrip = (strip: Strip) => Promise<Reading>;

/** Below this ratio of length to thickness, a strip may be one character, whose longer side says nothing. */
const LONG = 2;
const SAMPLES = { most: 7, thicknesses: 6 };
/** The lead in confidence, summed over samples, that settles the direction. */
const CLEAR_LEAD = 0.5;

export function isLong({ length, thickness }: Strip): boolean {
  return length >= LONG * thickness;
}

/** In radians. */
export async function directionOf(strips: Strip[], read: ReadStrip): Promise<number> {
  const long = strips.filter(isLong).sort((a, b) => b.length / b.thickness - a.length / a.thickness);
  if (!long.length) return 0;
  const axis = axisOf(long);
  let lead = 0;
  for (const strip of long.filter((one) => runsAlong(one, axis)).slice(0, SAMPLES.most)) {
    const sample = stretchOf(facing(strip, axis), 0, Math.min(strip.length, SAMPLES.thicknesses * strip.thickness));
    const [a, b] = [await read(sample), await read(turned(sample, 2))];
    const ahead = a.fragment.confidence - b.fragment.confidence;
    const better = ahead >= 0 ? a : b;
    // Text in an unknown script reads badly both ways, and either may win.
    if (isForeign(better) || (better.fragment.confidence < UNSURE && Math.abs(ahead) < CLEAR_LEAD / 2)) continue;
    lead += ahead;
    if (Math.abs(lead) >= CLEAR_LEAD) break;
  }
  return lead < 0 ? axis + Math.PI : axis;
}

/** The share of the strips along `direction` that read better the other way up. */
export function flippedShare(readings: Reading[], direction: number): number {
  const along = readings.filter(({ strip, isTexture }) => !isTexture && isLong(strip) && runsAlong(strip, direction));
  return along.filter(({ strip }) => Math.cos(strip.angle - direction) < 0).length / (along.length || 1);
}

export function runsAlong(strip: Strip, angle: number): boolean {
  return Math.cos(2 * (strip.angle - angle)) >= 0;
}

/** Within a quarter turn of left to right. The median, by length, of the strips that run near the mean. */
function axisOf(strips: Strip[]): number {
  const sum = (of: (strip: Strip) => number): number => strips.reduce((total, one) => total + one.length * of(one), 0);
  const mean =
    Math.atan2(
      sum(({ angle }) => Math.sin(2 * angle)),
      sum(({ angle }) => Math.cos(2 * angle)),
    ) / 2;
  const near = strips.filter((strip) => runsAlong(strip, mean)).map((strip) => facing(strip, mean));
  let rest = near.reduce((total, { length }) => total + length, 0) / 2;
  for (const { angle, length } of near.sort((a, b) => a.angle - b.angle)) {
    rest -= length;
    if (rest <= 0) return angle;
  }
  return mean;
}
