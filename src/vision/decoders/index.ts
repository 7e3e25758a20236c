import type { Format } from '../file-type.ts';
import { openAvif, openGif, openJpeg, openPng, openTiff, openWebp } from './native.ts';
import type { Decoder, Page } from './page.ts';

const DECODERS: Record<Format, Decoder> = {
  png: openPng,
  jpeg: openJpeg,
  gif: openGif,
  webp: openWebp,
  tiff: openTiff,
  avif: openAvif,
  heic: async (bytes) => (await import('./heic.ts')).openHeic(bytes),
  bmp: async (bytes) => (await import('./bitmap.ts')).openBmp(bytes),
  ico: async (bytes) => (await import('./bitmap.ts')).openIco(bytes),
  svg: async (bytes) => (await import('./svg/index.ts')).openSvg(bytes, firstPage),
  pdf: async (...file) => (await import('./pdf/index.ts')).openPdf(...file),
};

async function firstPage(bytes: Buffer, format: Format): Promise<Page> {
  // Only a PDF needs its hash, and no SVG shows one.
  return (await DECODERS[format](bytes, '')).page(1);
}

export function decoderFor(format: Format): Decoder {
  return DECODERS[format];
}
