// Two captures of one screen are mostly the same byte for byte. Only the rest needs a close look.
import type { Pixels } from '../pixels.ts';
import { emptyPlane, type Plane } from './planes.ts';

/** Whole blocks of noise, also in the colours, which have half the height. */
const ROWS = 16;
/** If fewer than this share of the strips that show anything differ, the pair has no noise. */
const FEW = 1 / 3;

/** The first rows of the strips that differ and of their neighbours, or `undefined` when many differ. */
export function fewChangedStrips(a: Pixels, b: Pixels): number[] | undefined {
  const tops = Array.from({ length: Math.ceil(b.height / ROWS) }, (_, i) => i * ROWS);
  const changed = new Set(tops.filter((top) => Buffer.compare(rowsOf(a, top), rowsOf(b, top))));
  const showsAnything = (top: number): boolean =>
    Buffer.compare(rowsOf(b, top, ROWS - 1), rowsOf(b, top + 1, ROWS - 1)) !== 0;
  if (changed.size >= FEW * tops.filter(showsAnything).length) return undefined;
  return tops.filter((top) => [top - ROWS, top, top + ROWS].some((near) => changed.has(near)));
}

/** The strips that start at `tops`, one under another. */
export function stacked(pixels: Pixels, tops: number[]): Pixels {
  const data = Buffer.concat(tops.map((top) => rowsOf(pixels, top)));
  return { ...pixels, height: data.length / (pixels.width * pixels.channels), data };
}

/** Puts the strips of a stack back in their places. */
export function unstacked({ data, width }: Plane, tops: number[], height: number): Plane {
  const whole = emptyPlane(width, height);
  const length = ROWS * width;
  for (const [i, top] of tops.entries()) whole.data.set(data.subarray(i * length, (i + 1) * length), top * width);
  return whole;
}

function rowsOf({ data, width, channels }: Pixels, top: number, rows = ROWS): Uint8Array {
  return data.subarray(top * width * channels, (top + rows) * width * channels);
}
