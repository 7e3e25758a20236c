// The images for one picture of a conversation: its own, or those of a document's pages.

import { withinCount } from '../../media/budget.ts';
import type { Fit } from '../../media/fit.ts';
import type { ImageLoader } from '../../media/image-loader.ts';
import { joinPages } from '../../media/join-pages.ts';
import type { ImageRef } from '../../media/picture.ts';
import { fitLimitsOf, pagesInContext, type Traits } from '../../models/capabilities/providers.ts';
import type { PicturePart } from '../../models/conversation.ts';

/** Throws `Unshowable`. A page that cannot be drawn is left out, as its receipt then says, unless all are. */
export async function fitPart(
  { document, maxFrames, maxBytes = Number.POSITIVE_INFINITY }: PicturePart,
  image: ImageRef,
  loader: Pick<ImageLoader, 'fit'>,
  traits: Traits,
): Promise<Fit> {
  const limits = { ...fitLimitsOf(traits), maxBytes: Math.min(traits.maxImageBytes, maxBytes) };
  if (maxFrames && maxFrames < (image.keyFrames?.times.length ?? 0))
    limits.maxFrames = Math.min(maxFrames, pagesInContext(traits));
  if (!document) return loader.fit(image, limits);

  const fitting = document.shown.map((page) => loader.fit({ ...image, view: { ...image.view, page } }, limits));
  const fits = (await Promise.allSettled(fitting)).flatMap((it) => (it.status === 'fulfilled' ? it.value : []));
  // Long pages come as several tiles each.
  const going = withinCount(
    fits.map(({ images }) => images.length),
    traits.maxImages,
  );
  const [first = await loader.fit(image, limits), ...rest] = fits.filter((_, i) => going[i]);
  return joinPages([first, ...rest], document.count, document.texts);
}
