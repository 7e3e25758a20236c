// Animated pictures as videos.
import sharp from 'sharp';
import { checkLength } from '../../image/limits.ts';
import { cropped, pixelsOf, resized } from '../../image/pixels.ts';
import { readHeader } from '../decoders/native.ts';
import type { Pages } from '../decoders/page.ts';
import { canceled } from '../disk-file.ts';
import { NO_FFMPEG } from './ffmpeg.ts';
import { openMovie } from './movie.ts';
import type { Video } from './video.ts';

/** Browsers show a frame for the usual time when its own is this short. */
const DELAY_MS = { tooShort: 10, usual: 100 };
/** Each batch decodes all the frames before it again, and holds the samples of its own. */
const BATCH_FRAMES = 250;
/** Both dark and light drawings show on it. */
const GREY = '#808080';

/** Without ffmpeg the first frame can still go as a picture, and its receipt says which frame that is. */
export function openAnimatedPng(content: Buffer, _: Pages, signal?: AbortSignal): Promise<Video | undefined> {
  return openMovie({ content, demuxer: 'apng' }, signal).catch((error: unknown) =>
    error === NO_FFMPEG ? undefined : Promise.reject(error),
  );
}

/** A GIF or a WebP. sharp decodes those, so they need no ffmpeg. */
export async function openAnimation(bytes: Buffer, frames: Pages): Promise<Video> {
  const [{ delay = [] }, { size }] = await Promise.all([readHeader(bytes), frames.page(1)]);
  let end = 0;
  const starts = Array.from({ length: frames.count }, (_, i) => {
    const [start, own = 0] = [end, delay[i]];
    end += own > DELAY_MS.tooShort ? own : DELAY_MS.usual;
    return start / 1000;
  });
  checkLength(end / 1000);
  const indexAt = (at: number): number => starts.findLastIndex((start) => start <= at);

  return {
    size,
    seconds: end / 1000,
    last: starts.at(-1) ?? 0,
    hasSound: false,
    isCut: false,
    track: { index: 0, count: 1 },
    async *samples([from, to], box, small, signal) {
      const length = 3 * small.width * small.height;
      for (let first = indexAt(from); first <= indexAt(to); first += BATCH_FRAMES) {
        if (signal?.aborted) throw canceled();
        const pages = Math.min(BATCH_FRAMES, indexAt(to) + 1 - first);
        const batch = sharp(bytes, { page: first, pages, limitInputPixels: false, failOn: 'error' });
        const { data } = await pixelsOf(resized(cropped(batch, box), small).flatten({ background: GREY }));
        for (const [i, start] of starts.slice(first, first + pages).entries()) {
          yield { at: Math.max(from, start), rgb: data.subarray(i * length, (i + 1) * length) };
        }
      }
    },
    async *frames(times, signal) {
      for (const at of times) {
        if (signal?.aborted) throw canceled();
        yield { at, page: await frames.page(indexAt(at) + 1) };
      }
    },
  };
}
