// ffmpeg's `select` filters, which pass some of the frames.
import { mark } from './ffmpeg.ts';

/** A frame between two samples becomes one too if it differs this much from the frame before, by ffmpeg's measure. */
const SUDDEN = 0.04;
/** By the same measure: a few new words on a screen, and more than a key frame's fresh noise. */
const NOTICEABLE = 0.0004;
/** In seconds. A change that follows another sooner is movement, of which few frames will be wanted. */
const CALM = 0.25;
/** Keeping a frame costs as much as decoding most of a second. So after the first few, one is kept in so many seconds. */
const PACE = { first: 6, seconds: 2 };

/** Passes every `step`th frame, and a sudden change between them. */
export function selectSamples(step: number): string {
  return `select='${isSample(step)}'`;
}

/**
 * Passes the samples that are likely to be key frames: the first, the `last`, and up to `most` that show a change
 * after a calm. It marks each for the side output.
 */
export function selectLikely(step: number, last: number, most: number): string {
  // ffmpeg's variables have numbers for names, and start as 0.
  const [isDue, changedAt, passed, isPassed] = [0, 1, 2, 3];
  const mayPass = `lt(ld(${passed}),min(${most},${PACE.first}+t/${PACE.seconds}))`;
  const steps = [
    `if(gt(scene,${NOTICEABLE}),if(gte(t-ld(${changedAt}),${CALM}),st(${isDue},1));st(${changedAt},t))`,
    `st(${isPassed},ld(${isDue})*(${isSample(step)})*${mayPass})`,
    `if(${isSample(step)},st(${isDue},0))`,
    `if(ld(${isPassed}),st(${passed},ld(${passed})+1))`,
    `if(ld(${isPassed})+eq(n,0)+eq(n,${last}),${mark('side', 'n')})`,
  ];
  return `select='${steps.join(';')}'`;
}

/**
 * Drops each frame whose pixels are exactly those of the one before, as most are on a screen. It passes the first, the
 * `last`, and one a second to show progress. A frame's time must be its number over `rate`.
 */
export function selectChanged(rate: number, last: number): string {
  const number = `round(t*${rate})`;
  // A freeze that may last no time at all ends with every frame that differs.
  const filter = 'freezedetect=noise=0:duration=0,metadata=select:key=lavfi.freezedetect.freeze_end';
  return `${filter}:enable='mod(${number},${rate})*lt(${number},${last})'`;
}

/** Passes the frames with these numbers, which ascend. */
export function selectNumbers(numbers: number[]): string {
  return `select='${isOneOf(numbers)}'`;
}

function isSample(step: number): string {
  return `not(mod(n,${step}))+gt(scene,${SUDDEN})`;
}

/** A tree, since ffmpeg limits the depth to 100. */
function isOneOf(numbers: number[]): string {
  if (numbers.length < 2) return `eq(n,${numbers[0]})`;
  const half = numbers.length >> 1;
  return `if(lt(n,${numbers[half]}),${isOneOf(numbers.slice(0, half))},${isOneOf(numbers.slice(half))})`;
}
