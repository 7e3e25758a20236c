// A PDF, as the main thread sees it. The files beside this one run in the workers, which keep the document open.
import { type Size, sameSize, scaled } from '../../../image/geometry.ts';
import { checkPageCount, checkPixels } from '../../../image/limits.ts';
import { cutShort, Unshowable, undecodable } from '../../../image/unshowable.ts';
import { Locked, type Passwords } from '../../locked.ts';
import type { Media, MediaFile } from '../../media.ts';
import type { PdfPart } from '../../omissions.ts';
import { whyUndecodable } from '../failures.ts';
import type { Page } from '../page.ts';
import { inWorker, startTwoThreads } from '../pool.ts';
import type { PdfFile } from './document.ts';
import { unpacked } from './packed-text.ts';

/** A page's size is in points, 72 an inch. Small print needs twice as many pixels. */
const READABLE_SCALE = 2;
/** A call to a worker costs as much as measuring this many pages. */
const SIZES_A_CALL = 16;
/** A smaller file is often a page or two, which one worker reads before a second has started. */
const LIKELY_LONG_BYTES = 500_000;
const OTHER_HANDLER =
  'The PDF is encrypted with a certificate or protected by DRM. Open it in the program that has its key, and save a copy without the protection.';

export async function openPdf({ bytes, sha256, passwords = [] }: MediaFile): Promise<Media> {
  // PDFium makes what it can of half a file, which may be a blank page.
  if (bytes.lastIndexOf('%%EOF') <= bytes.lastIndexOf('endobj')) throw cutShort('PDF');
  if (bytes.length > LIKELY_LONG_BYTES) startTwoThreads('pdfStart');
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  const checks = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const { file, pages } = await unlocked({ sha256, bytes: shared, checks }, passwords);
  if (!pages) throw undecodable('PDF', 'none of its pages can be read');
  checkPageCount(pages);
  const sizeOf = pageSizes(file);
  // Asked for beside its text, the size of an only page would start a second worker. A failure shows with the page.
  await sizeOf(0).catch(() => {});
  return {
    isProtected: file.password !== undefined,
    pages: { count: pages, page: async (number) => openPage(file, number - 1, await sizeOf(number - 1)) },
    createdOn: () => inWorker('pdfCreatedOn', { file }),
    text: async (number) => unpacked(await inWorker('pdfText', { file, index: number - 1 })),
  };
}

/** The file with the password that opens it, if it needs one. */
async function unlocked(plain: PdfFile, passwords: Passwords): Promise<{ file: PdfFile; pages: number }> {
  for (const password of [undefined, ...passwords]) {
    const file = { ...plain, password };
    const pages = await inWorker('pdfPageCount', { file });
    if (pages === 'handler') throw new Unshowable('unsupported', OTHER_HANDLER);
    if (pages !== 'password') return { file, pages };
  }
  throw new Locked(passwords.length ? 'wrong' : 'missing');
}

function pageSizes(file: PdfFile): (index: number) => Promise<Size> {
  const batches = new Map<number, Promise<(Size | undefined)[]>>();
  return async (index) => {
    const first = index - (index % SIZES_A_CALL);
    // A page that fails the call must not cost its neighbours, which are then measured alone.
    const batch =
      batches.get(first) ?? inWorker('pdfPageSizes', { file, index: first, count: SIZES_A_CALL }).catch(() => []);
    batches.set(first, batch);
    const size = (await batch)[index - first] ?? (await inWorker('pdfPageSizes', { file, index, count: 1 }))[0];
    if (!size) throw new Error(`page ${index + 1} cannot be read`);
    return scaled(size, 1);
  };
}

function openPage(file: PdfFile, index: number, size: Size): Page {
  checkPixels(size);
  return {
    size,
    lossless: true,
    vectorScale: READABLE_SCALE,
    changes: [],
    drawWithoutText: (box, canvas) => inWorker('pdfPictures', { file, index, box, canvas }),
    async draw(box, canvas) {
      const { omissions, jpegs, ...pixels } = await inWorker('pdfDrawing', { file, index, box, canvas });
      const has = (part: PdfPart): boolean => omissions.some((it) => it.kind === 'pdf-part' && it.part === part);
      if (!has('damaged-picture') && !(await areWhole(jpegs)))
        omissions.push({ kind: 'pdf-part', part: 'damaged-picture' });
      // PDFium skips what it cannot parse, and does not say so. When that is everything, it shows.
      const isBlank = !omissions.length && sameSize(box, size) && pixels.data.every((value) => value === 255);
      return { ...pixels, omissions: isBlank ? [{ kind: 'pdf-part', part: 'blank' }] : omissions };
    },
  };
}

async function areWhole(jpegs: Uint8Array[]): Promise<boolean> {
  if (!jpegs.length) return true;
  // It loads sharp, which a PDF's own text does not need.
  const { openJpeg } = await import('../native.ts');
  try {
    for (const { buffer, byteOffset, length } of jpegs) {
      const page = await (await openJpeg(Buffer.from(buffer, byteOffset, length))).page(1);
      await page.draw({ x: 0, y: 0, ...page.size }, { width: 8, height: 8 });
    }
    return true;
  } catch (error) {
    // PDFium reads some kinds of JPEG that sharp does not.
    return whyUndecodable(error, { label: 'JPEG', mimeType: 'image/jpeg' }).reason !== 'damaged';
  }
}
