import type { Format } from '../file-type.ts';
import { openAvif, openGif, openJpeg, openPng, openTiff, openWebp } from './native.ts';
import type { Decoder } from './page.ts';

const DECODERS: Record<Format, Decoder> = {
  png: openPng,
  jpeg: openJpeg,
  gif: openGif,
  webp: openWebp,
  tiff: openTiff,
  avif: openAvif,
  heic: async (...file) => (await import('./heic.ts')).openHeic(...file),
  bmp: async (...file) => (await import('./bitmap.ts')).openBmp(...file),
  ico: async (...file) => (await import('./bitmap.ts')).openIco(...file),
  svg: async (...file) => (await import('./svg.ts')).openSvg(...file),
  pdf: async (...file) => (await import('./pdf.ts')).openPdf(...file),
};

export function decoderFor(format: Format): Decoder {
  return DECODERS[format];
}
