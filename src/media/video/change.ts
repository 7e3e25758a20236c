// Whether two samples of a video show different things, or the same with other noise. Pure.
import { type Size, scaled } from '../../image/geometry.ts';

/** A sample's longer edge. A changed digit on a 1080p screen still shows at this size. */
const SAMPLE_EDGE = 320;
/** Each pixel of a sample is the mean of at least this many across, which evens out a sensor's noise. */
const LEAST_SHRINK = 4;
export const BLOCK = 4;
/** In levels of 255. Noise is measured on each pair, as what nine values in ten stay within. */
const LIMIT = { least: 16, timesNoise: 3, most: 64 };
/** For the mean of a block, in which a faint change over a wide area shows. */
const BLOCK_LIMIT = { least: 8, shareOfLimit: 1 / 8 };
/** A change takes at least this many values over the limit. */
const ENOUGH = 4;

export interface Thumbnail {
  rgb: Uint8Array;
  /** The mean colour of each block of pixels. */
  blocks: Uint8Array;
}

export function sampleSizeFor(box: Size): Size {
  const edge = Math.max(box.width, box.height);
  const small = Math.min(edge, SAMPLE_EDGE / LEAST_SHRINK);
  const { width, height } = scaled(box, Math.max(small, Math.min(SAMPLE_EDGE, edge / LEAST_SHRINK)) / edge);
  return { width: BLOCK * Math.ceil(width / BLOCK), height: BLOCK * Math.ceil(height / BLOCK) };
}

export function thumbnailOf(rgb: Uint8Array, { width, height }: Size): Thumbnail {
  const blocks = new Uint8Array(rgb.length / BLOCK ** 2);
  for (let y = 0, to = 0; y < height; y += BLOCK) {
    for (let x = 0; x < width; x += BLOCK, to += 3) {
      let [red, green, blue] = [0, 0, 0];
      for (let row = y; row < y + BLOCK; row++) {
        for (let at = 3 * (row * width + x), end = at + 3 * BLOCK; at < end; at += 3) {
          red += rgb[at] ?? 0;
          green += rgb[at + 1] ?? 0;
          blue += rgb[at + 2] ?? 0;
        }
      }
      blocks[to] = red / BLOCK ** 2;
      blocks[to + 1] = green / BLOCK ** 2;
      blocks[to + 2] = blue / BLOCK ** 2;
    }
  }
  return { rgb, blocks };
}

export function hasChanged(a: Thumbnail, b: Thumbnail): boolean {
  const steps = stepsBetween(a.rgb, b.rgb);
  const noise = largest(steps, a.rgb.length / 10);
  const limit = Math.min(LIMIT.most, LIMIT.least + LIMIT.timesNoise * noise);
  return (
    largest(steps, ENOUGH) > limit ||
    largest(stepsBetween(a.blocks, b.blocks), ENOUGH) > BLOCK_LIMIT.least + BLOCK_LIMIT.shareOfLimit * limit
  );
}

/** How many values differ by 1, by 2, and so on. */
function stepsBetween(a: Uint8Array, b: Uint8Array): Uint32Array {
  const counts = new Uint32Array(256);
  for (let at = 0; at < a.length; at++) {
    const step = Math.abs((a[at] ?? 0) - (b[at] ?? 0));
    if (step) counts[step] = (counts[step] ?? 0) + 1;
  }
  return counts;
}

/** The step that `amount` values reach. */
function largest(counts: Uint32Array, amount: number): number {
  let step = counts.length - 1;
  for (let seen = counts[step] ?? 0; step > 0 && seen < amount; ) seen += counts[--step] ?? 0;
  return step;
}
