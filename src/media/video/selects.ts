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
/** In seconds. So often a sample comes even if nothing has changed, to show progress. */
const PROGRESS = 5;

/** ffmpeg's variables have numbers for names, and start as 0. This one counts the frames. */
const COUNTER = 9;
/** In the expressions of `byChange`: the frame's number, and how much it differs from the frame before. */
const [NUMBER, CHANGE] = [`(ld(${COUNTER})-1)`, 'VALUE1'];

/** Notes on each frame how much it differs from the one before. That is costly, so the next two filters share it. */
export const MEASURE_CHANGE = "select='1+scene'";

/** Passes every `step`th frame, and a sudden change between them. */
export function selectSamples(step: number): string {
  return byChange([isSample(step)]);
}

/**
 * Passes the samples that are likely to be key frames: the first, the `last`, and up to `most` that show a change
 * after a calm. It marks each for the side output.
 */
export function selectLikely(step: number, rate: number, last: number, most: number): string {
  const [isDue, changedAt, passed, isPassed] = [0, 1, 2, 3];
  const time = `${NUMBER}/${rate}`;
  const mayPass = `lt(ld(${passed}),min(${most},${PACE.first}+${time}/${PACE.seconds}))`;
  return byChange([
    `if(gt(${CHANGE},${NOTICEABLE}),if(gte(${time}-ld(${changedAt}),${CALM}),st(${isDue},1));st(${changedAt},${time}))`,
    `st(${isPassed},ld(${isDue})*(${isSample(step)})*${mayPass})`,
    `if(${isSample(step)},st(${isDue},0))`,
    `if(ld(${isPassed}),st(${passed},ld(${passed})+1))`,
    `if(ld(${isPassed})+eq(${NUMBER},0)+eq(${NUMBER},${last}),${mark('side', NUMBER)};1)`,
  ]);
}

/**
 * Drops each frame whose pixels are exactly those of the one before, as most are on a screen. It passes the first, the
 * `last`, and those that show progress. A frame's time must be its number over `rate`.
 */
export function selectChanged(rate: number, last: number): string {
  const number = `round(t*${rate})`;
  // A freeze that may last no time at all ends with every frame that differs.
  const filter = 'freezedetect=noise=0:duration=0,metadata=select:key=lavfi.freezedetect.freeze_end';
  return `${filter}:enable='mod(${number},${PROGRESS * rate})*lt(${number},${last})'`;
}

/** Passes the frames with these numbers, which ascend. */
export function selectNumbers(numbers: number[]): string {
  return `select='${isOneOf(numbers)}'`;
}

/** Passes a frame if the last of the steps gives a whole number other than 0. It must follow `MEASURE_CHANGE`. */
function byChange(steps: string[]): string {
  const expression = [`st(${COUNTER},ld(${COUNTER})+1)`, ...steps].join(';');
  return `metadata=select:key=lavfi.scene_score:value=0:function=expr:expr='${expression}'`;
}

function isSample(step: number): string {
  return `not(mod(${NUMBER},${step}))+gt(${CHANGE},${SUDDEN})`;
}

/** A tree, since ffmpeg limits the depth to 100. */
function isOneOf(numbers: number[]): string {
  if (numbers.length < 2) return `eq(n,${numbers[0]})`;
  const half = numbers.length >> 1;
  return `if(lt(n,${numbers[half]}),${isOneOf(numbers.slice(0, half))},${isOneOf(numbers.slice(half))})`;
}
