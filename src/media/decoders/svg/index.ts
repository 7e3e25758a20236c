import sharp, { type Sharp } from 'sharp';
import type { Size } from '../../../image/geometry.ts';
import { checkPixels } from '../../../image/limits.ts';
import { resized } from '../../../image/pixels.ts';
import { headOf } from '../../media.ts';
import type { SvgPart } from '../../omissions.ts';
import { type Pages, singlePage } from '../page.ts';
import { inWorker } from '../pool.ts';
import { addressOf, bytesAt, drawableAddress, type Embeddable } from './embedded.ts';
import { lacksGlyphs } from './glyphs.ts';
import { drawVector } from './vector.ts';

/** How deep SVGs may lie in one another. */
const MAX_DEPTH = 4;

/** Rendered from bytes, an SVG has no address of its own, so librsvg loads nothing that it links to. */
export async function openSvg(file: Buffer, kinds: Embeddable): Promise<Pages> {
  const lost = new Set<SvgPart>();
  const bytes = await drawable(file, kinds, lost, 0);
  // libxml2's limit of 10 MB guards against entities, and the simplified markup has none.
  const open = (): Sharp => sharp(bytes, { failOn: 'error', unlimited: true, limitInputPixels: false });
  const { width, height } = await open().metadata();
  const size = { width, height };
  checkPixels(size);
  return singlePage({
    size,
    lossless: true,
    vectorScale: 1,
    changes: [],
    omissions: lost.size ? [{ kind: 'svg-parts', parts: [...lost] }] : [],
    draw: (box, to) => drawVector(size, box, to, (canvas: Size) => resized(open(), canvas)),
  });
}

/** The SVG as librsvg can draw it. What it cannot is added to `lost`. */
async function drawable(bytes: Buffer, kinds: Embeddable, lost: Set<SvgPart>, depth: number): Promise<Buffer> {
  const { pieces, letters, lost: parts } = await inWorker('svg', { bytes });
  for (const part of parts) lost.add(part);
  if (await lacksGlyphs(letters)) lost.add('glyphs');

  const convert = async (picture: Buffer): Promise<string> => {
    const head = headOf(picture);
    if (depth < MAX_DEPTH && kinds.svg.sniff(head, picture)) {
      return addressOf(await drawable(picture, kinds, lost, depth + 1), 'image/svg+xml');
    }
    return drawableAddress(picture, head, kinds.image);
  };
  const giveUp = (): string => {
    lost.add('embedded-pictures');
    return '';
  };
  const converted = new Map<string, string>();
  for (let at = 1; at < pieces.length; at += 2) {
    const address = pieces[at] ?? '';
    if (!converted.has(address)) converted.set(address, await convert(bytesAt(address)).catch(giveUp));
    pieces[at] = converted.get(address) ?? '';
  }
  return Buffer.from(pieces.join(''));
}
