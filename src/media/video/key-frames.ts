// Chooses the frames of a video by change, and not by the clock.
import type { Region } from '../../image/geometry.ts';
import { clip } from '../../image/layout.ts';
import { MAX_KEY_FRAMES } from '../../image/limits.ts';
import { OutOfRange } from '../../image/unshowable.ts';
import { hasChanged, sampleSizeFor, type Thumbnail, thumbnailOf } from './change.ts';
import { Shots } from './shots.ts';
import { formatMoment, type TimeRange, WHOLE } from './time-range.ts';
import type { Control, Keeper, KeyFrames, Video } from './video.ts';

/** Shorter work needs no bar. */
const PROGRESS_MS = 2000;

/** Only changes within the region count. Throws `Unshowable`. */
export async function keyFramesOf(
  video: Video,
  { at: [from, until] = WHOLE, region }: { at?: TimeRange; region?: Region },
  { signal, onProgress }: Control,
  keeper?: Keeper,
): Promise<KeyFrames> {
  if (from > video.seconds) {
    const cause = `There is no ${formatMoment(from)}. The video is ${formatMoment(video.seconds)} long.`;
    throw new OutOfRange('time', cause);
  }
  const box = region ? clip(region, video.size) : { x: 0, y: 0, ...video.size };
  const to = Math.min(until, video.last);
  if (from >= to) return { times: [from], shots: 1 };

  const size = sampleSizeFor(box);
  const shots = new Shots(MAX_KEY_FRAMES);
  const total = Math.ceil(to - from);
  const tell = (done: number): void =>
    onProgress?.({ type: 'progress', label: 'Scanning seconds', done, total, unit: 'items' });
  let [told, hasBar] = [performance.now(), false];
  let shown: Thumbnail | undefined;
  let previous = { at: from, rgb: new Uint8Array(0) as Uint8Array, isDamaged: false };
  for await (const { at, rgb, isDamaged = false } of video.samples([from, to], box, size, signal, keeper)) {
    if (Buffer.compare(rgb, previous.rgb)) {
      const thumbnail = thumbnailOf(rgb, size);
      // Against the start of the shot, so that a slow drift adds up.
      if (!shown || hasChanged(shown, thumbnail)) {
        shown = thumbnail;
        shots.add(at, thumbnail.blocks);
      } else shots.extend(at, thumbnail.blocks);
    }
    previous = { at, rgb, isDamaged };
    if (performance.now() - told < PROGRESS_MS) continue;
    [told, hasBar] = [performance.now(), true];
    tell(Math.floor(at - from));
  }
  if (hasBar) tell(total);

  // The very end stands for the last shot. When that began is worth a frame only if there is room to spare.
  const [first = from, lastShot = first, ...others] = shots.timesUntil(previous.at);
  const times = [...new Set([first, previous.at, ...others, lastShot])];
  return { times, shots: shots.count, ...(previous.isDamaged && { isDamaged: true }) };
}

/** The first `most` of them, in the order of time. */
export function timesWithin({ times }: KeyFrames, most: number): number[] {
  return times.slice(0, most).sort((a, b) => a - b);
}
