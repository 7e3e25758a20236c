// The key frames of a video, as one fit with one receipt.

import { clip, layOut } from '../../image/layout.ts';
import type { FitLimits } from '../../image/limits.ts';
import { whyUndecodable } from '../decoders/failures.ts';
import type { Page } from '../decoders/page.ts';
import { type Fit, type Rendered, render, type ShownPage } from '../fit.ts';
import type { Omission } from '../omissions.ts';
import type { View } from '../picture.ts';
import type { Source } from '../source.ts';
import { keyFramesOf, timesWithin } from './key-frames.ts';
import { type TimeRange, WHOLE } from './time-range.ts';
import type { Control, Keeper, KeyFrames, Video } from './video.ts';

/** So many frames are held during a scan, each as it would be sent. */
const MAX_KEPT = 40;

/** Throws `Unshowable`. Give `chosen` when the video has been scanned before. */
export async function fitFrames(
  source: Source,
  video: Video,
  view: View,
  limits: FitLimits,
  control: Control,
  chosen: KeyFrames | undefined,
  masked: ShownPage | undefined,
): Promise<Fit> {
  const { size, seconds } = video;
  const region = view.region && clip(view.region, size);
  const layout = layOut(video, region, { ...limits, untiled: true });
  const most = limits.maxFrames ?? 1;
  const draw = (page: Page): Promise<Rendered> => render(page, source.type, layout, limits);
  const drawn = new Map<number, Rendered>();
  const keeper: Keeper = {
    most: Math.min(most, MAX_KEPT),
    async take(page) {
      // If this frame is wanted, it fails again below.
      const frame = await draw(page).catch(() => undefined);
      return (at) => frame && drawn.set(at, frame);
    },
  };
  try {
    // Masking costs too much to be spent on a guess.
    const keyFrames = chosen ?? (await keyFramesOf(video, view, control, masked ? undefined : keeper));
    const times = timesWithin(keyFrames, most);
    const missing = times.filter((at) => !drawn.has(at));
    for await (const { at, page } of video.frames(missing, control.signal)) {
      drawn.set(at, await draw((await masked?.(page, `${at} s`, region)) ?? page));
    }
    const frames = times.flatMap((at) => {
      const frame = drawn.get(at);
      return frame ? { ...frame, images: frame.images.map((image) => ({ ...image, at })) } : [];
    });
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
