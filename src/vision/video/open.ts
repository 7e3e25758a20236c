import type { Document } from '../decoders/page.ts';
import type { FileType } from '../file-type.ts';
import type { Content } from '../read.ts';
import { openAnimation } from './animation.ts';
import { NO_FFMPEG } from './ffmpeg.ts';
import { openMovie } from './movie.ts';
import type { Video } from './video.ts';

/** `document` is given for an animation. */
export async function openVideo(
  content: Content,
  { demuxer, format }: FileType,
  document: Document | undefined,
  signal?: AbortSignal,
): Promise<Video | undefined> {
  if (document && format !== 'png' && Buffer.isBuffer(content)) return openAnimation(content, document);
  return openMovie({ content, demuxer: demuxer ?? 'apng' }, signal).catch((error: unknown) => {
    // The first frame of an animated PNG can still go, and its receipt says which that is.
    if (document && error === NO_FFMPEG) return undefined;
    throw error;
  });
}
