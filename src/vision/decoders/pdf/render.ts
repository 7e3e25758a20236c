import { type Region, type Size, scaled } from '../../geometry.ts';
import type { Pixels } from '../../pixels.ts';
import type { OpenPage } from './document.ts';
import { bytesAt, pdfium } from './pdfium.ts';

const WHITE = 0xffff_ffff;
const WITH_ANNOTATIONS = 1;

/** Draws the `box` alone, so a deep zoom costs no more than a page. */
export function render({ page, form, size }: OpenPage, box: Region, canvas: Size): Pixels {
  const { width, height } = canvas;
  const [across, down] = [width / box.width, height / box.height];
  const whole = scaled(size, 1);
  const place = [-box.x * across, -box.y * down, whole.width * across, whole.height * down].map(Math.round);

  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  if (!bitmap) throw new Error('it needs too much memory');
  try {
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, ...place, 0, WITH_ANNOTATIONS);
    pdfium.FPDF_FFLDraw(form, bitmap, page, ...place, 0, 0);
    return { ...canvas, channels: 3, data: rgbOf(bytesAt(pdfium.FPDFBitmap_GetBuffer(bitmap), 4 * width * height)) };
  } finally {
    pdfium.FPDFBitmap_Destroy(bitmap);
  }
}

function rgbOf(bgra: Uint8Array): Uint8Array {
  const rgb = new Uint8Array((bgra.length / 4) * 3);
  for (let from = 0, to = 0; from < bgra.length; from += 4, to += 3) {
    rgb[to] = bgra[from + 2] ?? 0;
    rgb[to + 1] = bgra[from + 1] ?? 0;
    rgb[to + 2] = bgra[from] ?? 0;
  }
  return rgb;
}
