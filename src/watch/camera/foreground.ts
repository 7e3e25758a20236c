// What stands out of a fixed camera's picture against an earlier one, leaving aside light, noise, shaking and a clock. Pure.
import type { Region, Size } from '../../image/geometry.ts';
import { BLOCK, type Thumbnail } from '../../media/video/change.ts';

export interface Sample extends Thumbnail, Size {
  /** Where changes count, in the sample's pixels. */
  region?: Region;
}

export interface Foreground {
  /** The share of the region that it covers. 0 when nothing stands out. */
  share: number;
  /** It reaches the left or right edge of the picture, and so may be cut by it. */
  isAtEdge: boolean;
  /** By block: how far it differs after allowing for light, in levels of 255. */
  residuals: Float32Array;
  /** By block: 1 where that is over the limit, even if it is too small to count. */
  changed: Uint8Array;
}

/** How much darker or brighter than the rest a block may get through a shadow or a patch of sun. */
const MAX_LOCAL_GAIN = 1.35;
/** How far wind or a slammed door may shift the picture, in the sample's pixels. */
const MAX_SHAKE = 0.6;
/** In levels of 255. Noise is the median block's residual. */
const LIMIT = { least: 9, timesNoise: 2, timesUnrest: 3 };
/** The smallest thing that counts: so many blocks that touch, and this share of the region. */
const SMALLEST = { blocks: 3, share: 0.004 };
/** What stays within this share of the height from the top or the bottom is the camera's own clock or caption. */
const CAPTION_BAND = 0.14;
/** An outline lies between a pixel that has changed by `inside` levels, and one within `reach` that has hardly changed. */
const OUTLINE = { inside: 30, outside: 12, reach: 2, timesSharper: 1.5 };

/** `unrest` is each block's usual residual, which is high where leaves or water move. */
export function foregroundOf(sample: Sample, background: ArrayLike<number>, unrest?: Float32Array): Foreground {
  const residuals = residualsOf(sample, background);
  const limit = LIMIT.least + LIMIT.timesNoise * Math.min(LIMIT.least, median(residuals));
  const changed = new Uint8Array(residuals.length);
  for (let i = 0; i < changed.length; i++) {
    changed[i] = Number((residuals[i] ?? 0) > Math.max(limit, LIMIT.timesUnrest * (unrest?.[i] ?? 0)));
  }
  return { ...blobsIn(changed, sample), residuals, changed };
}

/**
 * Whether what stands out has left the scene, and not come into it. Either way it has an outline, and that is sharp in the
 * picture that holds the thing.
 */
export function isGhost({ rgb, width }: Sample, background: ArrayLike<number>, { changed }: Foreground): boolean {
  const distance = (a: ArrayLike<number>, at: number, b: ArrayLike<number>, other: number): number =>
    Math.max(...[0, 1, 2].map((channel) => Math.abs((a[at + channel] ?? 0) - (b[other + channel] ?? 0))));
  const change = (at: number): number => distance(rgb, at, background, at);
  let [now, then] = [0, 0];
  const addOutline = (from: number, to: number): void => {
    for (let at = from; at < to; at += 3) {
      if (change(at) < OUTLINE.inside) continue;
      for (const step of [-3, 3, -3 * width, 3 * width]) {
        const beside = at + OUTLINE.reach * step;
        if (beside < 0 || beside >= rgb.length || change(beside) > OUTLINE.outside) continue;
        now += distance(rgb, at, rgb, beside);
        then += distance(background, at, background, beside);
      }
    }
  };
  for (const [block, isChanged] of changed.entries()) if (isChanged) forRowsOf(block, width, addOutline);
  return then > OUTLINE.timesSharper * now;
}

/** Calls `visit` with the offset of each row of a block's values. */
export function forRowsOf(block: number, width: number, visit: (from: number, to: number) => void): void {
  const columns = width / BLOCK;
  const corner = 3 * BLOCK * (Math.floor(block / columns) * width + (block % columns));
  for (let row = 0, from = corner; row < BLOCK; row++, from += 3 * width) visit(from, from + 3 * BLOCK);
}

function residualsOf({ rgb, width, height }: Sample, background: ArrayLike<number>): Float32Array {
  const gains = new Float32Array((width * height) / BLOCK ** 2);
  let [now, then, off, gain] = [0, 0, 0, 0];
  const addLight = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      now += rgb[at] ?? 0;
      then += background[at] ?? 0;
    }
  };
  const addDifference = (from: number, to: number): void => {
    for (let at = from; at < to; at++) off += Math.abs((rgb[at] ?? 0) - Math.min(255, gain * (background[at] ?? 0)));
  };
  // Each value may lie anywhere between the background's own and those of a slightly shifted background.
  const addDifferenceIfShaken = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const own = background[at] ?? 0;
      const around = [-3, 3, -3 * width, 3 * width].map(
        (step) => own + MAX_SHAKE * ((background[at + step] ?? own) - own),
      );
      const [least, most] = [Math.min(255, gain * Math.min(own, ...around)), gain * Math.max(own, ...around)];
      off += Math.max(0, least - (rgb[at] ?? 0), (rgb[at] ?? 0) - most);
    }
  };
  for (let block = 0; block < gains.length; block++) {
    now = then = 1;
    forRowsOf(block, width, addLight);
    gains[block] = now / then;
  }
  const meanOf = (block: number, add: (from: number, to: number) => void): number => {
    off = 0;
    forRowsOf(block, width, add);
    return off / (3 * BLOCK ** 2);
  };
  // Past a factor of 3 the lens was covered or a lamp came on, which is worth an event.
  const overall = Math.min(3, Math.max(1 / 3, median(gains)));
  return gains.map((own, block) => {
    gain = Math.min(overall * MAX_LOCAL_GAIN, Math.max(overall / MAX_LOCAL_GAIN, own));
    const residual = meanOf(block, addDifference);
    if (residual <= LIMIT.least) return residual;
    // An edge that has shifted changes the block's own gain, though the light is the same.
    gain = overall;
    return Math.max(LIMIT.least, Math.min(residual, meanOf(block, addDifferenceIfShaken)));
  });
}

/** Adds up the groups of touching blocks that are large enough, and are no caption. */
function blobsIn(changed: Uint8Array, sample: Sample): Pick<Foreground, 'share' | 'isAtEdge'> {
  const [columns, rows] = [sample.width / BLOCK, sample.height / BLOCK];
  const { x, y, width, height } = sample.region ?? { ...sample, x: 0, y: 0 };
  const [left, right] = [Math.floor(x / BLOCK), Math.min(columns, Math.ceil((x + width) / BLOCK))];
  const [top, bottom] = [Math.floor(y / BLOCK), Math.min(rows, Math.ceil((y + height) / BLOCK))];
  const area = (right - left) * (bottom - top);
  const isCaption = (first: number, last: number): boolean =>
    last + 1 <= CAPTION_BAND * rows || first >= (1 - CAPTION_BAND) * rows;
  const hasCaptions = !isCaption(top, bottom - 1);

  const open = changed.slice();
  const take = (column: number, row: number): boolean => {
    const isOpen = column >= left && column < right && row >= top && row < bottom && open[row * columns + column] === 1;
    if (isOpen) open[row * columns + column] = 0;
    return isOpen;
  };
  let [blocks, isAtEdge] = [0, false];
  for (let start = open.indexOf(1); start >= 0; start = open.indexOf(1, start + 1)) {
    const first: [number, number] = [start % columns, Math.floor(start / columns)];
    const blob = take(...first) ? [first] : [];
    let lastRow = first[1];
    for (const [column, row] of blob) {
      lastRow = Math.max(lastRow, row);
      for (const across of [-1, 0, 1]) {
        for (const down of [-1, 0, 1]) if (take(column + across, row + down)) blob.push([column + across, row + down]);
      }
    }
    if (blob.length < Math.max(SMALLEST.blocks, SMALLEST.share * area)) continue;
    if (hasCaptions && isCaption(first[1], lastRow)) continue;
    blocks += blob.length;
    isAtEdge ||= blob.some(([column]) => column === 0 || column === columns - 1);
  }
  return { share: blocks / area, isAtEdge };
}

function median(values: Float32Array): number {
  return values.toSorted()[values.length >> 1] ?? 0;
}
