// The decoders that are JavaScript or WebAssembly, and so block the thread that runs them.
// Each library loads on first use. `pool.ts` calls these by name.
import type { Region, Size } from '../geometry.ts';
import type { PageText } from '../page-text.ts';
import type { Pixels } from '../pixels.ts';
import type { Drawing } from './page.ts';
import type { PageJob } from './pdf/document.ts';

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

export async function pdfPageCount({ file }: Pick<PageJob, 'file'>): Promise<number | 'locked'> {
  return (await import('./pdf/tasks.ts')).pageCount(file);
}

export async function pdfPageSize(job: PageJob): Promise<Size> {
  return (await import('./pdf/tasks.ts')).pageSize(job);
}

export async function pdfDrawing(job: PageJob & { box: Region; canvas: Size }): Promise<Drawing> {
  const { withPage, render } = await import('./pdf/tasks.ts');
  return withPage(job, (page) => render(page, job.box, job.canvas));
}

export async function pdfText(job: PageJob): Promise<PageText> {
  const { withPage, textOf } = await import('./pdf/tasks.ts');
  return withPage(job, textOf);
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
