import { type Cicp, cicpToSrgb } from '../../image/colour/cicp.ts';
import { isSoundProfile, isSrgbProfile, profileToSrgb } from '../../image/colour/icc.ts';
import { walkHeif } from '../../image/containers/heif.ts';
import { checkPixels, MAX_HEIC_PIXELS } from '../../image/limits.ts';
import { cropped, pipelineOf, pixelsOf, resized } from '../../image/pixels.ts';
import { carriesMetadata, readHeader } from './native.ts';
import type { Page, Pages } from './page.ts';
import { inWorker } from './pool.ts';

/** sharp reads a HEIC's header, though not its pixels. */
export async function openHeic(bytes: Buffer): Promise<Pages> {
  const cicp = walkHeif(bytes, 'HEIC');
  const { pages = 1, pagePrimary = 0 } = await readHeader(bytes);
  // Page 1 is the picture that viewers show, wherever it is stored.
  const indexOf = (number: number): number =>
    number === 1 ? pagePrimary : number - (number - 2 < pagePrimary ? 2 : 1);
  return { count: pages, page: (number) => openPage(bytes, indexOf(number), cicp) };
}

async function openPage(bytes: Buffer, index: number, cicp: Cicp | undefined): Promise<Page> {
  const header = await readHeader(bytes, index);
  const { width, height, hasAlpha } = header;
  const icc = header.icc && isSoundProfile(header.icc) ? header.icc : undefined;
  checkPixels(header, MAX_HEIC_PIXELS);

  const draw: Page['draw'] = async (box, size) => {
    const pipeline = resized(cropped(pipelineOf(await inWorker('heic', { bytes, index })), box), size);
    const pixels = await pixelsOf(hasAlpha ? pipeline : pipeline.removeAlpha());
    if (icc) return isSrgbProfile(icc) ? pixels : profileToSrgb(pixels, icc);
    return cicp ? cicpToSrgb(pixels, cicp) : pixels;
  };
  const changes: Page['changes'] = carriesMetadata(header) ? ['metadata-removed'] : [];
  const omissions: Page['omissions'] = header.icc && !icc ? [{ kind: 'colour-profile' }] : [];
  return { size: { width, height }, lossless: false, changes, omissions, draw };
}
