// The decoders that are JavaScript or WebAssembly, and so block the thread that runs them.
// Each library loads on first use. `pool.ts` calls these by name.
import type { PDFiumDocument, PDFiumLibrary } from '@hyzyla/pdfium';
import type { Size } from '../geometry.ts';
import type { Pixels } from '../pixels.ts';

// libheif reports bad files on the console, which would end up among our results on stdout.
console.log = console.error = console.warn = () => {};

export interface Job {
  bytes: Uint8Array;
  /** From 0. */
  index: number;
}

export async function heic({ bytes, index }: Job): Promise<Pixels> {
  const { default: decode } = await import('heic-decode');
  const images = await decode.all({ buffer: bytes });
  try {
    const image = images[index];
    if (!image) throw new Error('the picture is missing from it');
    return rgba(await image.decode());
  } finally {
    // The package's types leave this out.
    (images as typeof images & { dispose(): void }).dispose();
  }
}

export async function bmp({ bytes }: Pick<Job, 'bytes'>): Promise<Pixels> {
  const { decode } = await import('bmp-ts');
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // The caller has checked the size against our own limit.
  return opaqueUnlessMasked(rgba(decode(file, { toRGBA: true, maxResolutionInMP: Number.POSITIVE_INFINITY })));
}

export async function ico({ bytes }: Pick<Job, 'bytes'>): Promise<Pixels> {
  const { default: decode } = await import('decode-ico');
  const [entry] = decode(bytes);
  if (entry?.type !== 'bmp') throw new Error('it holds no bitmap');
  return opaqueUnlessMasked(rgba(entry));
}

export function pdfFacts({ bytes, index }: Job): Promise<{ pages: number; page?: Size & { text: string } }> {
  return withPdf(bytes, (document) => {
    const pages = document.getPageCount();
    if (index >= pages) return { pages };
    const page = document.getPage(index);
    const { originalWidth: width, originalHeight: height } = page.getOriginalSize();
    return { pages, page: { width, height, text: page.getText() } };
  });
}

export function pdfPixels({ bytes, index, size }: Job & { size: Size }): Promise<Pixels> {
  return withPdf(bytes, async (document) => {
    document.initializeFormFields();
    return rgba(await document.getPage(index).render({ ...size, render: 'bitmap', renderFormFields: true }));
  });
}

let pdfium: Promise<PDFiumLibrary> | undefined;

async function withPdf<T>(bytes: Uint8Array, use: (document: PDFiumDocument) => T | Promise<T>): Promise<T> {
  pdfium ??= import('@hyzyla/pdfium').then(({ PDFiumLibrary }) => PDFiumLibrary.init());
  const document = await (await pdfium).loadDocument(bytes);
  try {
    return await use(document);
  } finally {
    document.destroy();
  }
}

function rgba({ data, width, height }: Size & { data: Uint8Array | Uint8ClampedArray }): Pixels {
  return { data: new Uint8Array(data.buffer, data.byteOffset, data.length), width, height, channels: 4 };
}

/** In a bitmap, alpha that is zero everywhere means that there is none. */
function opaqueUnlessMasked(pixels: Pixels): Pixels {
  const { data } = pixels;
  for (let at = 3; at < data.length; at += 4) if (data[at]) return pixels;
  for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return pixels;
}
