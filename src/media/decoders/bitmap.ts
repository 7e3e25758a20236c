// Windows bitmaps, alone and in icons.
import type { Size } from '../../image/geometry.ts';
import { checkPixels } from '../../image/limits.ts';
import { cropped, type Pixels, pipelineOf, pixelsOf, resized } from '../../image/pixels.ts';
import { cutShort } from '../../image/unshowable.ts';
import { openPng } from './native.ts';
import { type Page, type Pages, singlePage } from './page.ts';
import { inWorker } from './pool.ts';

const FILE_HEADER_BYTES = 14;
const OS2_HEADER_BYTES = 12;
const ICON_HEADER_BYTES = 6;
const ICON_ENTRY_BYTES = 16;
const RUN_LENGTH_CODINGS = [1, 2];

export async function openBmp(bytes: Buffer): Promise<Pages> {
  const size = declaredSize(bytes.subarray(FILE_HEADER_BYTES), 'BMP');
  checkPixels(size);
  // The decoder notices missing rows, but takes run-length data that stops early for a blank rest.
  if (RUN_LENGTH_CODINGS.includes(bytes.readUInt32LE(30)) && bytes.readUInt32LE(2) > bytes.length) {
    throw cutShort('BMP');
  }
  return pagesOf(size, () => inWorker('bmp', { bytes }));
}

/** An icon holds one picture in several sizes. The largest is shown. */
export async function openIco(bytes: Buffer): Promise<Pages> {
  const { entry, data } = largestEntry(bytes);
  if (data.toString('latin1', 1, 4) === 'PNG') {
    const page = await (await openPng(data)).page(1);
    return singlePage({ ...page, plain: undefined });
  }

  const { width, height } = declaredSize(data, 'ICO');
  // The stated height counts the mask below the picture too.
  const size = { width, height: height >> 1 };
  checkPixels(size);
  // The decoder reads every entry that it is given, so it gets an icon of this one alone.
  const alone = Buffer.concat([Buffer.from([0, 0, 1, 0, 1, 0]), entry, data]);
  alone.writeUInt32LE(ICON_HEADER_BYTES + ICON_ENTRY_BYTES, ICON_HEADER_BYTES + 12);
  return pagesOf(size, () => inWorker('ico', { bytes: alone }));
}

function largestEntry(icon: Buffer): { entry: Buffer; data: Buffer } {
  const end = ICON_HEADER_BYTES + ICON_ENTRY_BYTES * icon.readUInt16LE(4);
  if (end > icon.length) throw cutShort('ICO');
  // A width of 0 means 256. Among equals, more bits a pixel win.
  const rank = (at: number): number => (icon.readUInt8(at) || 256) * 256 + icon.readUInt8(at + 6);
  let best = ICON_HEADER_BYTES;
  for (let at = best; at < end; at += ICON_ENTRY_BYTES) if (rank(at) > rank(best)) best = at;
  const [length, offset] = [icon.readUInt32LE(best + 8), icon.readUInt32LE(best + 12)];
  if (offset + length > icon.length) throw cutShort('ICO');
  return { entry: icon.subarray(best, best + ICON_ENTRY_BYTES), data: icon.subarray(offset, offset + length) };
}

function declaredSize(header: Buffer, label: string): Size {
  if (header.length < 20) throw cutShort(label);
  if (header.readUInt32LE(0) === OS2_HEADER_BYTES) {
    return { width: header.readUInt16LE(4), height: header.readUInt16LE(6) };
  }
  // A negative height means that rows run from the top.
  return { width: Math.abs(header.readInt32LE(4)), height: Math.abs(header.readInt32LE(8)) };
}

function pagesOf(size: Size, decode: () => Promise<Pixels>): Pages {
  const draw: Page['draw'] = async (box, to) => pixelsOf(resized(cropped(pipelineOf(await decode()), box), to));
  return singlePage({ size, lossless: true, changes: [], draw });
}
