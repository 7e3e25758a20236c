// A PDF, as the main thread sees it. The files beside this one run in the workers, which keep the document open.
import { scaled } from '../../geometry.ts';
import { checkPageCount, checkPixels } from '../../limits.ts';
import { cutShort, Unshowable } from '../../picture.ts';
import type { Document, Page } from '../page.ts';
import { inWorker } from '../pool.ts';
import type { PdfFile } from './document.ts';

/** A page's size is in points, 72 an inch. Small print needs twice as many pixels. */
const READABLE_SCALE = 2;

export async function openPdf(bytes: Buffer, sha256: string): Promise<Document> {
  // PDFium makes what it can of half a file, which may be a blank page.
  if (bytes.lastIndexOf('%%EOF') <= bytes.lastIndexOf('endobj')) throw cutShort('PDF');
  const file: PdfFile = { sha256, bytes: new Uint8Array(new SharedArrayBuffer(bytes.length)) };
  file.bytes.set(bytes);
  const pages = await inWorker('pdfPageCount', { file });
  if (pages === 'locked') throw new Unshowable('unsupported', 'The PDF needs a password. Save a copy without one.');
  checkPageCount(pages);
  return {
    pages,
    page: (number) => openPage(file, number - 1),
    text: (number) => inWorker('pdfText', { file, index: number - 1 }),
  };
}

async function openPage(file: PdfFile, index: number): Promise<Page> {
  const size = scaled(await inWorker('pdfPageSize', { file, index }), 1);
  checkPixels(size);
  return {
    size,
    lossless: true,
    vectorScale: READABLE_SCALE,
    changes: [],
    draw: (box, canvas) => inWorker('pdfDrawing', { file, index, box, canvas }),
  };
}
