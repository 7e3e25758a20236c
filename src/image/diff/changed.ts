// Which pixels of two pictures of one size differ by more than sampling and compression explain.
import type { Pixels } from '../pixels.ts';
import { blurred, emptyPlane, type Plane, type Planes, planesOf } from './planes.ts';
import { markShades } from './shades.ts';
import { changedWindows, cutOut, paste } from './windows.ts';

/** A JPEG's block, over which its noise spreads. */
const BLOCK = 8;
/** Levels that never count, even on a flat ground. */
const FLOOR = 6;
/** Noise beside an edge, as a share of that edge's contrast: in the cleanest pair, and the coarsest that is forgiven. */
const NOISE = {
  clean: { luma: { least: 0.06, most: 0.06 }, colour: { least: 0.15, most: 0.15 } },
  noisy: { luma: { least: 0.06, most: 0.3 }, colour: { least: 0.15, most: 0.4 } },
  rescaled: { luma: { least: 0.15, most: 0.3 }, colour: { least: 0.15, most: 0.4 } },
};
/** The worst noise of a pair is up to this many times its usual noise. */
const NOISE_PEAK = 4;
const EDGE_CONTRAST = 32;
/** Noise goes both ways. Where more than this share of a block's difference goes one way, its colour has changed. */
const ONE_WAY = 0.95;

type Noise = typeof NOISE.noisy.luma;

/**
 * 1 where they differ. An edge may move by half a pixel and be the same. Text that was drawn at another scale has
 * its strokes moved to the nearest pixel, so then both are blurred a little, and an edge may move by a whole one.
 */
export function changedPixels(a: Pixels, b: Pixels, isRescaled: boolean): Plane {
  const windows = isRescaled ? undefined : changedWindows(a, b);
  if (!windows) return maskOf(a, b, isRescaled ? 'rescaled' : 'noisy');
  const mask = emptyPlane(b.width, b.height);
  for (const window of windows) paste(maskOf(cutOut(a, window), cutOut(b, window), 'clean'), mask, window);
  return mask;
}

function maskOf(pixelsA: Pixels, pixelsB: Pixels, pair: keyof typeof NOISE): Plane {
  const [a, b] = [planesOf(pixelsA), planesOf(pixelsB)];
  const changed = (name: keyof Planes, noise: Noise): Plane =>
    pair === 'rescaled'
      ? changedIn(blurred(a[name]), blurred(b[name]), noise, true)
      : changedIn(a[name], b[name], noise, false);
  const mask = changed('luma', NOISE[pair].luma);
  for (const colour of ['blue', 'red'] as const) {
    const { data, width } = changed(colour, NOISE[pair].colour);
    for (let at = data.indexOf(1); at >= 0; at = data.indexOf(1, at + 1)) {
      const corner = 2 * (Math.floor(at / width) * mask.width + (at % width));
      mask.data.fill(1, corner, corner + 2).fill(1, corner + mask.width, corner + mask.width + 2);
    }
  }
  markShades(pixelsA, pixelsB, mask);
  return mask;
}

function changedIn(a: Plane, b: Plane, noise: Noise, isRescaled: boolean): Plane {
  // All of a thin stroke is within one pixel of the ground. So with that slip, each must show the other's value.
  const [slip, pick] = isRescaled ? [1, Math.max] : [0.5, Math.min];
  const { width, height } = a;
  const mask = emptyPlane(width, height);
  const peaks = emptyPlane(Math.ceil(width / BLOCK), Math.ceil(height / BLOCK));
  const blockOf = (x: number, y: number): number => Math.floor(y / BLOCK) * peaks.width + Math.floor(x / BLOCK);
  const [net, gross] = [new Int16Array(peaks.data.length), new Int16Array(peaks.data.length)];
  const suspectRows: number[] = [];
  for (let y = 0; y < height; y++) {
    const [start, end] = [y * width, (y + 1) * width];
    if (!Buffer.compare(a.data.subarray(start, end), b.data.subarray(start, end))) continue;
    suspectRows.push(y);
    for (let x = 0, at = start; x < width; x++, at++) {
      const inA = a.data[at] ?? 0;
      const inB = b.data[at] ?? 0;
      if (Math.abs(inA - inB) <= FLOOR / 2) continue;
      const block = blockOf(x, y);
      net[block] = (net[block] ?? 0) + inB - inA;
      gross[block] = (gross[block] ?? 0) + Math.abs(inB - inA);
      const distance = pick(distanceTo(a, x, y, inB, slip), distanceTo(b, x, y, inA, slip));
      mask.data[at] = distance;
      if (distance > (peaks.data[block] ?? 0)) peaks.data[block] = distance;
    }
  }
  if (!suspectRows.length) return mask;

  // Recoloured blocks are left out, or a change of colour along most edges would pass for the pair's noise.
  const isRecoloured = (block: number): boolean => Math.abs(net[block] ?? 0) > ONE_WAY * (gross[block] ?? 0);
  const limits = limitsFor(peaks, isRecoloured, contrastsOf(b), contrastsOf(a), noise);
  for (const y of suspectRows) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const distance = mask.data[at] ?? 0;
      if (distance) mask.data[at] = Number(distance > (limits[blockOf(x, y)] ?? 0));
    }
  }
  return mask;
}

/**
 * How far `value` is from all that the plane shows within `slip` of (x, y). Anti-aliasing stays within that.
 * This is Birchfield and Tomasi's measure, in two dimensions.
 */
function distanceTo({ data, width, height }: Plane, x: number, y: number, value: number, slip: number): number {
  const at = y * width + x;
  const centre = data[at] ?? 0;
  const sign = value > centre ? 1 : -1;
  let nearest = sign * centre;
  for (let corner = 0; corner < 4; corner++) {
    const across = corner & 1 ? Number(x < width - 1) : -Number(x > 0);
    const down = width * (corner & 2 ? Number(y < height - 1) : -Number(y > 0));
    const beside = data[at + across] ?? 0;
    const above = data[at + down] ?? 0;
    const sideways = centre + slip * (beside - centre);
    const further = above + slip * ((data[at + across + down] ?? 0) - above);
    const upwards = centre + slip * (above - centre);
    nearest = Math.max(nearest, sign * sideways, sign * upwards, sign * (sideways + slip * (further - sideways)));
  }
  return Math.max(0, sign * value - nearest);
}

/** For each block, its lightest value less its darkest. */
function contrastsOf({ data, width, height }: Plane): Uint8Array {
  const columns = Math.ceil(width / BLOCK);
  const lightest = new Uint8Array(columns * Math.ceil(height / BLOCK));
  const darkest = new Uint8Array(lightest.length).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0, block = Math.floor(y / BLOCK) * columns; x < width; x += BLOCK, block++) {
      let high = lightest[block] ?? 0;
      let low = darkest[block] ?? 0;
      for (let at = y * width + x, end = y * width + Math.min(width, x + BLOCK); at < end; at++) {
        const value = data[at] ?? 0;
        if (value > high) high = value;
        if (value < low) low = value;
      }
      lightest[block] = high;
      darkest[block] = low;
    }
  }
  return lightest.map((high, block) => high - (darkest[block] ?? 0));
}

/** For each block, the distance that noise may reach. It is measured on the pair, whose edges are mostly unchanged. */
function limitsFor(
  peaks: Plane,
  isRecoloured: (block: number) => boolean,
  inB: Uint8Array,
  inA: Uint8Array,
  { least, most }: Noise,
): Float32Array {
  const contrasts = inB.map((contrast, block) => Math.max(contrast, inA[block] ?? 0));
  const shares: number[] = [];
  contrasts.forEach((contrast, block) => {
    if (contrast >= EDGE_CONTRAST && !isRecoloured(block)) shares.push((peaks.data[block] ?? 0) / contrast);
  });
  const usual = Float32Array.from(shares).sort()[shares.length >> 1] ?? 0;
  const share = Math.min(most, Math.max(least, NOISE_PEAK * usual));
  const floor = (FLOOR * (1 + share / NOISE.clean.luma.least)) / 2;
  return Float32Array.from(contrasts, (contrast) => floor + share * contrast);
}
