import { receiptFor } from '../media/captions.ts';
import type { FittedImage } from '../media/fit.ts';
import { ImageLoader } from '../media/image-loader.ts';
import type { Passwords } from '../media/locked.ts';
import { isWithheld } from '../media/picture.ts';
import type { Receipt } from '../media/receipt.ts';
import { fitLimitsOf, traitsOf } from '../models/capabilities/providers.ts';
import type { Attachment } from '../turn/types.ts';

/** Fits one file as it would be for this provider. One that we have no figures for gets what every server takes. */
export async function prepare(
  { name, content, view }: Attachment,
  provider: string,
  maxEdge: number | undefined,
  passwords?: Passwords,
): Promise<{ images: FittedImage[]; receipt: Receipt }> {
  const limits = fitLimitsOf(traitsOf({ provider, vision: { max_edge: maxEdge } }));
  const loader = ImageLoader.inMemory(passwords);
  const picture = await loader.admit(content, { source: 'message', name }, limits, view);
  if (isWithheld(picture)) return { images: [], receipt: picture };
  const fit = await loader.fit(picture, limits);
  return { images: fit.images, receipt: receiptFor(picture, fit, 'ready') };
}
