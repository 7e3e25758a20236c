// One picture of a file: a page, or the frame of a video at a moment.

import { noVideo, OutOfRange } from '../image/unshowable.ts';
import { whyUndecodable } from './decoders/failures.ts';
import type { View } from './picture.ts';
import type { Source } from './source.ts';
import { keyFramesOf } from './video/key-frames.ts';
import type { Frame } from './video/video.ts';

/** A page has no time. */
export type Still = Frame | (Pick<Frame, 'page'> & { at?: undefined });

/** Throws `Unshowable`. */
export async function stillOf(source: Source, { page = 1, at }: View, signal?: AbortSignal): Promise<Still> {
  const video = page === 1 && (at || !(await source.has('pages'))) ? await source.video(signal) : undefined;
  if (!video && at?.[0]) throw noVideo();
  if (!video) return { page: await source.page(page) };
  if (!at || at[0] !== at[1]) throw new OutOfRange('time', 'This is a video. Give one moment as `at`, such as "0:12".');
  try {
    const { times } = await keyFramesOf(video, { at }, { signal });
    for await (const frame of video.frames(times, signal)) return frame;
    throw new OutOfRange('time', 'The video has no frame at that time.');
  } catch (error) {
    throw whyUndecodable(error, source.type);
  }
}
