// Writes a PDF whose pages are pictures, and which holds nothing else.
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { jpegOf } from './encode.ts';
import type { Size } from './geometry.ts';
import { type Pixels, pipelineOf } from './pixels.ts';

export interface PdfPage {
  /** In points. */
  size: Size;
  image: Size & { filter: 'FlateDecode' | 'DCTDecode'; data: Buffer };
}

const QUALITY = 90;

/** Text on a plain ground stays exact. A scan or a photo becomes a JPEG, where that halves it. */
export async function pdfPage(pixels: Pixels, size: Size): Promise<PdfPage> {
  const rgb = await pipelineOf(pixels).removeAlpha().raw().toBuffer();
  const [exact, jpeg] = await Promise.all([promisify(deflate)(rgb), jpegOf(pipelineOf(pixels), QUALITY, true)]);
  const { width, height } = pixels;
  const isJpeg = 2 * jpeg.length < exact.length;
  return { size, image: { width, height, filter: isJpeg ? 'DCTDecode' : 'FlateDecode', data: isJpeg ? jpeg : exact } };
}

export function pdfOf(pages: PdfPage[]): Buffer {
  const numberOf = (index: number): number => 3 + 3 * index;
  const kids = pages.map((_, i) => `${numberOf(i)} 0 R`).join(' ');
  const objects = [
    ['<</Type/Catalog/Pages 2 0 R>>'],
    [`<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`],
    ...pages.flatMap((page, i) => objectsOf(page, numberOf(i))),
  ];
  const chunks = [Buffer.from('%PDF-1.4\n%\xe2\xe3\xcf\xd3\n', 'latin1')];
  let offset = chunks[0]?.length ?? 0;
  const entries = objects.map((parts, i) => {
    const entry = `${String(offset).padStart(10, '0')} 00000 n \n`;
    const bytes = Buffer.concat([`${i + 1} 0 obj\n`, ...parts, '\nendobj\n'].map((part) => Buffer.from(part)));
    chunks.push(bytes);
    offset += bytes.length;
    return entry;
  });
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${entries.join('')}`;
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${offset}\n%%EOF\n`;
  return Buffer.concat([...chunks, Buffer.from(table + trailer)]);
}

/** The page, its commands and its picture, numbered from `first`. */
function objectsOf({ size: { width, height }, image }: PdfPage, first: number): (string | Buffer)[][] {
  const stream = (keys: string, data: string | Buffer): (string | Buffer)[] => [
    `<<${keys}/Length ${data.length}>>\nstream\n`,
    data,
    '\nendstream',
  ];
  const resources = `/Resources<</XObject<</Picture ${first + 2} 0 R>>>>`;
  const form = `/Width ${image.width}/Height ${image.height}/ColorSpace/DeviceRGB/BitsPerComponent 8`;
  return [
    [`<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Contents ${first + 1} 0 R${resources}>>`],
    stream('', `${width} 0 0 ${height} 0 0 cm /Picture Do`),
    stream(`/Type/XObject/Subtype/Image${form}/Filter/${image.filter}`, image.data),
  ];
}
