// The formats that sharp decodes, on libuv's threads.
import sharp, { type Metadata, type Sharp, type SharpOptions } from 'sharp';
import { messageOf } from '../../base/errors.ts';
import { type Cicp, cicpToSrgb, differsFromSrgb } from '../../image/colour/cicp.ts';
import { isSoundProfile, isSrgbProfile } from '../../image/colour/icc.ts';
import type { Container } from '../../image/containers/container.ts';
import { walkGif } from '../../image/containers/gif.ts';
import { walkHeif } from '../../image/containers/heif.ts';
import { END_MARKER, walkJpeg } from '../../image/containers/jpeg.ts';
import { walkPng } from '../../image/containers/png.ts';
import { noDataValue, pixelAspect, startsWithPreview } from '../../image/containers/tiff.ts';
import { walkWebp } from '../../image/containers/webp.ts';
import { type Region, type Size, sameSize } from '../../image/geometry.ts';
import { checkPageCount, checkPixels } from '../../image/limits.ts';
import { cropped, pixelsOf, resized } from '../../image/pixels.ts';
import { cutShort, undecodable, unsupported } from '../../image/unshowable.ts';
import type { Omission } from '../omissions.ts';
import type { Change } from '../receipt.ts';
import { withSquarePixels } from './aspect.ts';
import { type Page, type Pages, type Pipe, singlePage } from './page.ts';
import { withVisibleTones } from './tones.ts';

interface NativePage extends Page {
  header: Metadata;
  omissions: Omission[];
  pipeline(box: Region, size: Size, failOn: SharpOptions['failOn']): Sharp;
}

interface NativePages extends Pages {
  page(number: number): Promise<NativePage>;
}

export async function openPng(bytes: Buffer): Promise<Pages> {
  // A header that lies about the size is refused for that, however little follows it.
  if (bytes.toString('latin1', 12, 16) === 'IHDR' && bytes.length >= 24) {
    checkPixels({ width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) });
  }
  const container = walkPng(bytes);
  const { frames = 1, firstFrame, cicp } = container;
  const still = firstFrame ?? bytes;
  const stored = await (await openContained(still, container)).page(1);
  const { header } = stored;
  let page: Page = firstFrame ? { ...stored, plain: undefined } : stored;
  if (cicp && !header.icc) page = inSrgb(page, cicp);
  // Depth maps and instruments' pictures are saved so.
  else if (header.space === 'grey16' && !header.hasAlpha) {
    page = await withVisibleTones(page, { bytes: still, index: 0, header });
  }
  const laterFrame = (): Promise<Page> => Promise.reject(unsupported('the later frames of an animated PNG'));
  return { count: frames || 1, page: (number) => (number === 1 ? page : laterFrame()) };
}

export async function openJpeg(bytes: Buffer): Promise<Pages> {
  const container = walkJpeg(bytes);
  const { unterminated, views } = container;
  const page = await (await openContained(unterminated ? Buffer.concat([bytes, END_MARKER]) : bytes, container)).page(
    1,
  );
  if (unterminated && !(await hasWholeLastScan(bytes, page.header))) throw cutShort('JPEG');
  if (views > 1) page.omissions.push({ kind: 'other-views', count: views });
  // libjpeg only warns of lost data, and paints it grey. It also warns of stray bytes, which many cameras write.
  const pipe: Pipe = (box, size, into) =>
    into(page.pipeline(box, size, 'warning')).catch((error: unknown) => {
      const warning = messageOf(error);
      if (/premature end/i.test(warning)) throw cutShort('JPEG');
      if (/bad \w+ code|instead of RST/i.test(warning)) throw undecodable('JPEG', 'part of its data is corrupt');
      return into(page.pipeline(box, size, 'error'));
    });
  return singlePage({ ...page, pipe, draw: (box, size) => pipe(box, size, pixelsOf) });
}

/**
 * For a JPEG without its end marker. Data that stops early gives a warning, except within the last rows.
 * Those are whole if they come out the same whatever follows the data.
 */
async function hasWholeLastScan(jpeg: Buffer, { width, height }: Size): Promise<boolean> {
  // Half a marker may be left.
  const data = jpeg.at(-1) === 0xff ? jpeg.subarray(0, -1) : jpeg;
  const rows = Math.min(height, 64);
  const lastRows = (filler: Buffer, failOn: SharpOptions['failOn']): Promise<Buffer> =>
    cropped(sharp(Buffer.concat([data, filler, END_MARKER]), { failOn }), {
      x: 0,
      y: height - rows,
      width,
      height: rows,
    })
      .raw()
      .toBuffer();
  return Promise.all([lastRows(Buffer.alloc(0), 'warning'), lastRows(Buffer.alloc(64, 0xaa), 'none')]).then(
    ([bare, filled]) => bare.equals(filled),
    () => false,
  );
}

export async function openGif(bytes: Buffer): Promise<Pages> {
  if (bytes.length >= 10) checkPixels({ width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) });
  return openContained(bytes, walkGif(bytes));
}

export async function openWebp(bytes: Buffer): Promise<Pages> {
  if (bytes.toString('latin1', 12, 16) === 'VP8X' && bytes.length >= 30) {
    checkPixels({ width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 });
  }
  return openContained(bytes, walkWebp(bytes));
}

export async function openTiff(bytes: Buffer): Promise<Pages> {
  if (startsWithPreview(bytes)) throw unsupported('camera raw files');
  const pages = await openNative(bytes);
  checkPageCount(pages.count);
  return {
    count: pages.count,
    async page(number) {
      const page = await pages.page(number);
      const aspect = pixelAspect(bytes, number);
      const isOnItsSide = (page.header.orientation ?? 1) > 4;
      const file = { bytes, index: number - 1, header: page.header, noData: noDataValue(bytes, number) };
      return withSquarePixels(await withVisibleTones(page, file), isOnItsSide ? 1 / aspect : aspect);
    },
  };
}

export async function openAvif(bytes: Buffer): Promise<Pages> {
  if (bytes.toString('latin1', 8, 12) === 'avis') throw unsupported('animated AVIF');
  const cicp = walkHeif(bytes, 'AVIF');
  // What sharp counts as further pages are the tiles of the first.
  const page = { ...(await (await openNative(bytes)).page(1)), lossless: false };
  return singlePage(cicp && !page.header.icc ? inSrgb(page, cicp) : page);
}

function inSrgb(page: Page, cicp: Cicp): Page {
  if (!differsFromSrgb(cicp)) return page;
  const draw: Page['draw'] = async (box, size) => cicpToSrgb(await page.draw(box, size), cicp);
  return { ...page, changes: [...page.changes, 'converted'], draw };
}

/** Reads the header alone, whatever size it declares. */
export function readHeader(bytes: Buffer, page?: number): Promise<Metadata> {
  return sharp(bytes, { page, limitInputPixels: false, failOn: 'error' }).metadata();
}

export function carriesMetadata({ exif, xmp, iptc }: Metadata): boolean {
  return Boolean(exif ?? xmp ?? iptc);
}

async function openContained(bytes: Buffer, container: Container): Promise<NativePages> {
  const { kept, frames, lossless, hasProfile } = container;
  const pages = await openNative(bytes);
  const count = frames ?? pages.count;
  const stripped = !frames && kept.reduce((size, slice) => size + slice.length, 0) < bytes.length;
  return {
    count,
    async page(number) {
      const page = await pages.page(number);
      // Servers differ in which frame they take, and in whether they heed orientation and colour profiles.
      const readsAlike = count === 1 && page.changes.every((change) => change === 'metadata-removed');
      return {
        ...page,
        lossless,
        omissions: hasProfile && !page.header.icc ? [{ kind: 'colour-profile' }] : page.omissions,
        plain: readsAlike ? () => Buffer.concat(kept) : undefined,
        changes: stripped ? [...page.changes, 'metadata-removed'] : page.changes,
      };
    },
  };
}

async function openNative(bytes: Buffer): Promise<NativePages> {
  const first = await readHeader(bytes);
  return {
    count: first.pages ?? 1,
    page: async (number) => pageOf(bytes, number, number === 1 ? first : await readHeader(bytes, number - 1)),
  };
}

function pageOf(bytes: Buffer, number: number, header: Metadata): NativePage {
  const upright = header.autoOrient;
  checkPixels(upright);

  const ordinary = header.depth === 'uchar' && header.space !== 'cmyk';
  const badProfile = Boolean(header.icc && !isSoundProfile(header.icc));
  const otherProfile = Boolean(header.icc && !badProfile && !isSrgbProfile(header.icc));
  const convertsLate = ordinary && header.space === 'srgb';
  const changes: Change[] = [];
  if ((header.orientation ?? 1) > 1) changes.push('upright');
  if (!ordinary || otherProfile || badProfile) changes.push('converted');
  if (carriesMetadata(header)) changes.push('metadata-removed');

  const pipeline: NativePage['pipeline'] = (box, size, failOn) => {
    const whole = sharp(bytes, { page: number - 1, failOn, autoOrient: true, ignoreIcc: convertsLate || badProfile });
    // A crop, even of everything, would stop the decoder from shrinking as it reads.
    const shrunk = resized(sameSize(box, upright) ? whole : cropped(whole, box), size);
    // Colour is converted after shrinking. Before it, a phone photo takes twice as long.
    return convertsLate && otherProfile ? shrunk.withIccProfile('srgb', { attach: false }) : shrunk;
  };
  const draw: Page['draw'] = (box, size) => pixelsOf(pipeline(box, size, 'error'));
  const omissions: Omission[] = badProfile ? [{ kind: 'colour-profile' }] : [];
  return { header, size: upright, lossless: true, changes, omissions, pipeline, draw };
}
