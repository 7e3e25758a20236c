// The key frames of a video, as one fit with one receipt.

import { clip, layOut } from '../../image/layout.ts';
import type { FitLimits } from '../../image/limits.ts';
import { whyUndecodable } from '../decoders/failures.ts';
import { type Fit, type Rendered, render, type ShownPage } from '../fit.ts';
import type { Omission } from '../omissions.ts';
import type { View } from '../picture.ts';
import type { Source } from '../source.ts';
import { keyFramesOf, timesWithin } from './key-frames.ts';
import { type TimeRange, WHOLE } from './time-range.ts';
import type { Control, KeyFrames, Video } from './video.ts';

/** Throws `Unshowable`. Give `chosen` when the video has been scanned before. */
export async function fitFrames(
  source: Source,
  video: Video,
  view: View,
  limits: FitLimits,
  control: Control,
  chosen: KeyFrames | undefined,
  shown: ShownPage,
): Promise<Fit> {
  const { size, seconds } = video;
  const region = view.region && clip(view.region, size);
  const layout = layOut(video, region, { ...limits, untiled: true });
  try {
    const keyFrames = chosen ?? (await keyFramesOf(video, view, control));
    const frames: Rendered[] = [];
    const times = timesWithin(keyFrames, limits.maxFrames ?? 1);
    for await (const { at, page } of video.frames(times, control.signal)) {
      const frame = await render(await shown(page, `${at} s`, region), source.type, layout, limits);
      frames.push({ ...frame, images: frame.images.map((image) => ({ ...image, at })) });
    }
    return {
      original: { mimeType: source.type.mimeType, bytes: source.byteLength, ...size, seconds },
      view: { at: view.at, region },
      box: layout.box,
      images: frames.flatMap(({ images }) => images),
      changes: [...new Set(frames.flatMap(({ changes }) => changes))],
      omissions: omissionsOf(video, view.at ?? WHOLE, keyFrames, times),
      keyFrames,
      textIsPartial: false,
    };
  } catch (error) {
    throw whyUndecodable(error, source.type);
  }
}

export function omissionsOf(video: Video, [from, to]: TimeRange, keyFrames: KeyFrames, times: number[]): Omission[] {
  const shown = times.filter((at) => !keyFrames.added?.includes(at)).length;
  const { seconds, last, isCut, hasSound, track } = video;
  const omissions: Omission[] = [];
  if (from > 0 || to < last) omissions.push({ kind: 'other-times', shown: [from, Math.min(to, seconds)], seconds });
  if (shown < keyFrames.shots) omissions.push({ kind: 'some-frames', shown, count: keyFrames.shots });
  if (isCut) omissions.push({ kind: 'cut-off', seconds });
  else if (keyFrames.isDamaged) omissions.push({ kind: 'damaged-frames' });
  if (track.count > 1) omissions.push({ kind: 'other-tracks', shown: track.index + 1, count: track.count });
  if (hasSound) omissions.push({ kind: 'sound' });
  return omissions;
}
