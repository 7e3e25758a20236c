import type { FitLimits } from '../image/limits.ts';
import { noVideo } from '../image/unshowable.ts';
import type { Fit, ShownPage } from './fit.ts';
import type { Masker } from './masker.ts';
import type { View } from './picture.ts';
import type { Source } from './source.ts';
import type { Control, KeyFrames } from './video/video.ts';

/** Fits a page, or the frames of a video, whichever the view is of. Throws `Unshowable`. */
export async function fitView(
  source: Source,
  view: View,
  limits: FitLimits,
  control: Control = {},
  chosen?: KeyFrames,
  masker?: Masker,
): Promise<Fit> {
  const shown: ShownPage | undefined =
    masker && ((page, place, region) => masker.page(page, { source, place, region }, control));
  const { page = 1, at } = view;
  const video = page === 1 && (at || !(await source.has('pages'))) ? await source.video(control.signal) : undefined;
  if (video)
    return (await import('./video/fit-frames.ts')).fitFrames(source, video, view, limits, control, chosen, shown);
  if (at?.[0]) throw noVideo();
  return (await import('./fit.ts')).fit(source, view, limits, shown, masker);
}
