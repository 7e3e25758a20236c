// Raster pictures, still or animated.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
import type { Pages } from '../decoders/page.ts';
import type { FileType, Media, MediaKind } from '../media.ts';

interface ImageType extends FileType {
  signature: RegExp;
  decode(bytes: Buffer): Promise<Pages>;
  /** Its pages are the frames of an animation, which this function of video/animation.ts plays. */
  player?: 'openAnimation' | 'openAnimatedPng';
}

const native = (): Promise<typeof import('../decoders/native.ts')> => import('../decoders/native.ts');

function type(label: string, extensions: string, signature: RegExp, decode: ImageType['decode']): ImageType {
  return { label, mimeType: `image/${label.toLowerCase()}`, extensions: extensions.split(' '), signature, decode };
}

/** Short signatures go on into the header, so "BMW" is no BMP. Of two that match, the later one counts. */
const TYPES: ImageType[] = [
  { ...type('PNG', 'png apng', /^\x89PNG/, async (it) => (await native()).openPng(it)), player: 'openAnimatedPng' },
  type('JPEG', 'jpg jpeg jfif mpo', /^\xff\xd8\xff/, async (it) => (await native()).openJpeg(it)),
  { ...type('GIF', 'gif', /^GIF8[79]a/, async (it) => (await native()).openGif(it)), player: 'openAnimation' },
  { ...type('WebP', 'webp', /^RIFF.{4}WEBP/s, async (it) => (await native()).openWebp(it)), player: 'openAnimation' },
  type('HEIC', 'heic heif hif', /^\0.{3}ftyp(hei[cxms]|hev[cx]|m(if|sf)1)/s, async (it) =>
    (await import('../decoders/heic.ts')).openHeic(it),
  ),
  type('AVIF', 'avif', /^\0.{3}ftyp(avi[fs]|m(if|sf)1(.{4}){1,8}avi[fs])/s, async (it) =>
    (await native()).openAvif(it),
  ),
  {
    // "CR" marks a Canon raw file.
    ...type('TIFF', 'tif tiff', /^(II\*\0(?!.{4}CR)|II\+\0|MM\0[*+])/s, async (it) => (await native()).openTiff(it)),
    isDocument: true,
  },
  type('BMP', 'bmp', /^BM.{12}[\f(48@l|]\0\0\0/s, async (it) => (await import('../decoders/bitmap.ts')).openBmp(it)),
  {
    ...type('ICO', 'ico', /^\0\0\x01\0[^\0]\0.{3}[\0\xff]/s, async (it) =>
      (await import('../decoders/bitmap.ts')).openIco(it),
    ),
    mimeType: 'image/x-icon',
  },
];

export const image: MediaKind<ImageType> = {
  types: TYPES,
  shownAs: 'picture',
  sniff: (head) => TYPES.findLast(({ signature }) => signature.test(head)),
  async open({ type: { decode, player }, bytes }) {
    const pages = await decode(bytes);
    const still: Media = { pages, createdOn: async () => (await import('../decoders/exif.ts')).dayTaken(bytes) };
    if (!player || pages.count <= 1) return still;
    return { ...still, video: async (signal) => (await import('../video/animation.ts'))[player](bytes, pages, signal) };
  },
};
