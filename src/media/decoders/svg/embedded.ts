// Pictures inside an SVG. librsvg skips one that is damaged or of a type that it lacks, so our decoders open them first.

import { scaled } from '../../../image/geometry.ts';
import { pipelineOf } from '../../../image/pixels.ts';
import type { MediaKind } from '../../media.ts';
import { Nesting } from '../../nesting.ts';

/** The kinds of file that an SVG may embed. */
export type Embeddable = Record<'image' | 'svg', MediaKind>;

const MAX_EDGE = 4096;

export function bytesAt(address: string): Buffer {
  const comma = address.indexOf(',');
  const data = Buffer.from(address.slice(comma + 1))
    .toString('latin1')
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Buffer.from(data, /;\s*base64\s*$/i.test(address.slice(0, comma)) ? 'base64' : 'latin1');
}

export function addressOf(bytes: Buffer, mimeType: string): string {
  return `data:${mimeType};base64,${bytes.toString('base64')}`;
}

/** The address of the same picture as an upright PNG or JPEG in sRGB. Throws when it cannot be shown. */
export async function drawableAddress(bytes: Buffer, head: string, image: MediaKind): Promise<string> {
  const type = image.sniff(head, bytes);
  const { pages } = type ? await image.open({ type, bytes, content: bytes, sha256: '', nesting: new Nesting() }) : {};
  if (!type || !pages) throw new Error('It is no picture.');
  const { size, plain, draw } = await pages.page(1);
  const asItIs = ['image/png', 'image/jpeg'].includes(type.mimeType) ? plain?.() : undefined;
  // Drawing is also the check that it is sound.
  const pixels = await draw(
    { x: 0, y: 0, ...size },
    scaled(size, Math.min(1, (asItIs ? 64 : MAX_EDGE) / Math.max(size.width, size.height))),
  );
  if (asItIs) return addressOf(asItIs, type.mimeType);
  return addressOf(await pipelineOf(pixels).png({ compressionLevel: 1 }).toBuffer(), 'image/png');
}
