// The text of a video: that of the frames at which something changes.
import { whyUndecodable } from '../media/decoders/failures.ts';
import { describeOmissions } from '../media/omissions.ts';
import type { Source } from '../media/source.ts';
import { omissionsOf } from '../media/video/fit-frames.ts';
import { keyFramesOf, timesWithin } from '../media/video/key-frames.ts';
import { type TimeRange, WHOLE } from '../media/video/time-range.ts';
import type { Video } from '../media/video/video.ts';
import { type PageResult, resultOf, withProgress } from './page-results.ts';
import { readFrame } from './read-page.ts';
import type { ReadOptions } from './text-page.ts';

/** Ends with a fault if part of the span is missing. Throws `Unshowable`. */
export async function* readVideo(
  source: Source,
  video: Video,
  options: ReadOptions & { at?: TimeRange },
): AsyncGenerator<PageResult> {
  const keyFrames = await keyFramesOf(video, options, options).catch((error: unknown) => {
    throw whyUndecodable(error, source.type);
  });
  const times = timesWithin(keyFrames, keyFrames.times.length);
  yield* readFrames(source, video, times, options);
  const missing = omissionsOf(video, WHOLE, keyFrames, times).filter(({ kind }) => kind !== 'sound');
  if (missing.length) yield { number: times.length, fault: describeOmissions(missing, 'terminal').join(' ') };
}

/** Throws `Unshowable`. */
export function readFrames(
  source: Source,
  video: Video,
  times: number[],
  options: ReadOptions,
): AsyncGenerator<PageResult> {
  async function* read(): AsyncGenerator<PageResult> {
    let number = 0;
    try {
      for await (const frame of video.frames(times, options.signal)) {
        yield await resultOf(++number, readFrame(source, frame, number, options));
      }
    } catch (error) {
      options.signal?.throwIfAborted();
      throw whyUndecodable(error, source.type);
    }
  }
  return withProgress(read(), 'Reading frames', times.length, options);
}
