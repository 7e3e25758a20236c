// Two captures of one screen are mostly the same byte for byte. Only the rest needs a close look.
import type { Region } from '../geometry.ts';
import type { Pixels } from '../pixels.ts';
import type { Plane } from './planes.ts';

/** Whole blocks of noise, also in the colours, which have half the width and half the height. */
const GRID = 16;
/** If fewer than this share of the strips that show anything differ, the pair has no noise. */
const FEW = 1 / 3;

/** Regions that hold all that differs, each with a margin that does not. `undefined` when much differs. */
export function changedWindows(a: Pixels, b: Pixels): Region[] | undefined {
  const tops = Array.from({ length: Math.ceil(b.height / GRID) }, (_, i) => i * GRID);
  const changed = tops.filter((top) => Buffer.compare(rowsOf(a, top), rowsOf(b, top)));
  const showsAnything = (top: number): boolean =>
    Buffer.compare(rowsOf(b, top, GRID - 1), rowsOf(b, top + 1, GRID - 1)) !== 0;
  if (changed.length >= FEW * tops.filter(showsAnything).length) return undefined;

  const bands: { top: number; bottom: number }[] = [];
  for (const top of changed) {
    const [last, bottom] = [bands.at(-1), Math.min(b.height, top + 2 * GRID)];
    if (last && last.bottom > top - GRID) last.bottom = bottom;
    else bands.push({ top: Math.max(0, top - GRID), bottom });
  }
  return bands.map(({ top, bottom }) => windowIn(a, b, top, bottom));
}

function windowIn(a: Pixels, b: Pixels, top: number, bottom: number): Region {
  const { width } = b;
  const differs = (y: number, from: number, to: number): boolean =>
    Buffer.compare(partOfRow(a, y, from, to), partOfRow(b, y, from, to)) !== 0;
  let [left, right] = [width - (width % GRID), 0];
  for (let y = top; y < bottom; y++) {
    while (differs(y, 0, left)) left -= GRID;
    while (right < width && differs(y, right, width)) right += GRID;
  }
  const x = Math.max(0, left - GRID);
  return { x, y: top, width: Math.min(width, right + GRID) - x, height: bottom - top };
}

export function cutOut(pixels: Pixels, { x, y, width, height }: Region): Pixels {
  const data = Buffer.concat(Array.from({ length: height }, (_, row) => partOfRow(pixels, y + row, x, x + width)));
  return { width, height, channels: pixels.channels, data };
}

export function paste({ data, width, height }: Plane, into: Plane, { x, y }: Region): void {
  for (let row = 0; row < height; row++) {
    into.data.set(data.subarray(row * width, (row + 1) * width), (y + row) * into.width + x);
  }
}

function rowsOf({ data, width, channels }: Pixels, top: number, rows = GRID): Uint8Array {
  return data.subarray(top * width * channels, (top + rows) * width * channels);
}

function partOfRow({ data, width, channels }: Pixels, y: number, from: number, to: number): Uint8Array {
  return data.subarray((y * width + from) * channels, (y * width + to) * channels);
}
