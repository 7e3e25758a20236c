// Pictures inside an SVG. librsvg skips one that is damaged or of a type that it lacks, so our decoders open them first.
import { type Format, sniff } from '../../file-type.ts';
import { scaled } from '../../geometry.ts';
import { pipelineOf } from '../../pixels.ts';
import type { Page } from '../page.ts';

export type OpenPicture = (bytes: Buffer, format: Format) => Promise<Page>;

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
export async function drawableAddress(bytes: Buffer, open: OpenPicture): Promise<string> {
  const { format, mimeType = '' } = sniff(bytes) ?? {};
  if (!format || format === 'pdf' || format === 'svg') throw new Error('It is no picture.');
  const { size, plain, draw } = await open(bytes, format);
  const asItIs = format === 'png' || format === 'jpeg' ? plain?.() : undefined;
  // Drawing is also the check that it is sound.
  const pixels = await draw(
    { x: 0, y: 0, ...size },
    scaled(size, Math.min(1, (asItIs ? 64 : MAX_EDGE) / Math.max(size.width, size.height))),
  );
  if (asItIs) return addressOf(asItIs, mimeType);
  return addressOf(await pipelineOf(pixels).png({ compressionLevel: 1 }).toBuffer(), 'image/png');
}
