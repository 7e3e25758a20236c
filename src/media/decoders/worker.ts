// The decoders that are JavaScript or WebAssembly, and so block the thread that runs them.
// Each library loads on first use. `pool.ts` calls these by name.
import type { Difference, differences } from '../../image/diff/differences.ts';
import type { Region, Size } from '../../image/geometry.ts';
import type { Pixels } from '../../image/pixels.ts';
import type { Code } from './codes.ts';
import type { Lock, PageJob } from './pdf/document.ts';
import type { Losses } from './pdf/losses.ts';
import type { PackedText } from './pdf/packed-text.ts';
import type { Simplified } from './svg/simplify.ts';

// libheif reports bad files on the console, which would end up among our results on stdout.
console.log = console.error = console.warn = () => {};

type PdfTasks = typeof import('./pdf/tasks.ts');
/** Importing it again for each page would go through the loader each time. */
let pdfTasks: PdfTasks | undefined;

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

export async function svg({ bytes }: Pick<Job, 'bytes'>): Promise<Simplified> {
  return (await import('./svg/simplify.ts')).simplify(bytes);
}

export async function diff(job: Parameters<typeof differences>): Promise<Difference[]> {
  return (await import('../../image/diff/differences.ts')).differences(...job);
}

export async function codes(pixels: Pixels): Promise<Code[]> {
  return (await import('./codes.ts')).codesIn(pixels);
}

export async function ico({ bytes }: Pick<Job, 'bytes'>): Promise<Pixels> {
  const { default: decode } = await import('decode-ico');
  const [entry] = decode(bytes);
  if (entry?.type !== 'bmp') throw new Error('it holds no bitmap');
  return opaqueUnlessMasked(rgba(entry));
}

export function pdfStart(): Promise<void> {
  return withPdfium(() => {});
}

export function pdfPageCount({ file }: Pick<PageJob, 'file'>): Promise<number | Lock> {
  return withPdfium(({ pageCount }) => pageCount(file));
}

export function pdfCreatedOn({ file }: Pick<PageJob, 'file'>): Promise<string | undefined> {
  return withPdfium(({ createdOn }) => createdOn(file));
}

/** Of `count` pages from that of the job. One that cannot be read has none. */
export function pdfPageSizes({ file, index, count }: PageJob & { count: number }): Promise<(Size | undefined)[]> {
  return withPdfium(({ pageSize }) => Array.from({ length: count }, (_, i) => pageSize({ file, index: index + i })));
}

export function pdfDrawing(job: PageJob & { box: Region; canvas: Size }): Promise<Pixels & Losses> {
  return withPdfium(({ withPage, render, lossesIn }) =>
    withPage(job, (page) => ({ ...render(page, job.box, job.canvas), ...lossesIn(page, job.box) })),
  );
}

export function pdfPictures(job: PageJob & { box: Region; canvas: Size }): Promise<Pixels> {
  return withPdfium(({ withPage, renderWithoutText }) =>
    withPage(job, (page) => renderWithoutText(page, job.box, job.canvas)),
  );
}

export function pdfText(job: PageJob): Promise<PackedText> {
  return withPdfium(({ withPage, textOf, packed }) => packed(withPage(job, textOf)));
}

/**
 * A crash in PDFium leaves its heap broken for every later file. Left uncaught, it ends this thread, and the pool
 * fails only this job. A plain `Error` is our own word on a bad file.
 */
async function withPdfium<Result>(use: (tasks: PdfTasks) => Result): Promise<Result> {
  pdfTasks ??= await import('./pdf/tasks.ts');
  try {
    return use(pdfTasks);
  } catch (error) {
    if (error instanceof Error && error.name === 'Error') throw error;
    return new Promise(() =>
      setImmediate(() => {
        throw Object.assign(new Error('it crashes the PDF renderer'), { code: 'crash' });
      }),
    );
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
