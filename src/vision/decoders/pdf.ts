import type { Sharp } from 'sharp';
import { messageOf } from '../../base/errors.ts';
import { type Size, scaled } from '../geometry.ts';
import { checkPixels } from '../limits.ts';
import { cutShort, Unshowable } from '../picture.ts';
import { pipelineOf } from '../pixels.ts';
import { noSuchPage, type Page } from './page.ts';
import { inWorker } from './pool.ts';
import { drawVector } from './vector.ts';

/** A page's size is in points, 72 an inch. Small print needs twice as many pixels. */
const READABLE_SCALE = 2;

export async function openPdf(bytes: Buffer, number: number): Promise<Page> {
  // PDFium makes what it can of half a file, which may be a blank page.
  if (bytes.lastIndexOf('%%EOF') <= bytes.lastIndexOf('endobj')) throw cutShort('PDF');
  const job = { bytes, index: number - 1 };
  const { pages, page } = await inWorker('pdfFacts', job).catch((error: unknown) => {
    if (!/password/i.test(messageOf(error))) throw error;
    throw new Unshowable('unsupported', 'The PDF needs a password. Save a copy without one.');
  });
  if (!page) throw noSuchPage(number, pages);
  const size = scaled(page, 1);
  checkPixels(size);

  const render = async (canvas: Size): Promise<Sharp> =>
    pipelineOf(await inWorker('pdfPixels', { ...job, size: canvas })).removeAlpha();
  return {
    size,
    pages,
    lossless: true,
    vectorScale: READABLE_SCALE,
    // Fonts without a Unicode table yield control and replacement characters.
    text: page.text.replace(/(?![\n\t])[\p{Cc}\ufffd\ufffe]/gu, '').trim(),
    changes: [],
    draw: (box, to) => drawVector(size, box, to, render),
  };
}
