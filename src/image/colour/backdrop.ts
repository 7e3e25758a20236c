import type { Pixels } from '../pixels.ts';

const WHITE = 255;
/** Greys to try, in order of preference. */
const BACKDROPS = [WHITE, 24, 128, 192, 72];
/** An outline this near to the backdrop's grey is taken as lost in it. */
const MIN_CONTRAST = 48;
const NEGLIGIBLE_SHARE = 0.002;

/**
 * The grey to flatten onto, or `undefined` when every pixel is opaque.
 * What must stay visible is the outline of the content, so it is chosen to contrast with that.
 */
export function chooseBackdrop(pixels: Pixels): number | undefined {
  if (isOpaque(pixels)) return undefined;
  const outline = outlineByGrey(pixels);
  const lostOn = (backdrop: number): number =>
    outline.reduce((sum, weight, grey) => sum + (Math.abs(grey - backdrop) < MIN_CONTRAST ? weight : 0), 0);
  const slack = NEGLIGIBLE_SHARE * outline.reduce((sum, weight) => sum + weight, 0);
  // A less usual backdrop has to be clearly better.
  return BACKDROPS.reduce((best, next) => (2 * lostOn(next) + slack < lostOn(best) ? next : best));
}

function isOpaque({ data, channels }: Pixels): boolean {
  if (channels === 3) return true;
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}

/** For each grey, how much the opacity steps down beside pixels of that grey. */
function outlineByGrey({ data, width }: Pixels): Float64Array {
  const outline = new Float64Array(256);
  const value = (at: number): number => data[at] ?? 0;
  const weigh = (a: number, b: number): void => {
    const step = value(a + 3) - value(b + 3);
    if (!step) return;
    const solid = step > 0 ? a : b;
    const grey = (77 * value(solid) + 150 * value(solid + 1) + 29 * value(solid + 2)) >> 8;
    outline[grey] = (outline[grey] ?? 0) + Math.abs(step);
  };
  for (let at = 4; at < data.length; at += 4) {
    weigh(at, at - 4);
    if (at >= 4 * width) weigh(at, at - 4 * width);
  }
  return outline;
}
