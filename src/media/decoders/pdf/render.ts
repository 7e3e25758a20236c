import { type Region, type Size, scaled } from '../../../image/geometry.ts';
import type { Pixels } from '../../../image/pixels.ts';
import type { OpenPage } from './document.ts';
import { OBJECT, objectsOf } from './objects.ts';
import { bytesAt, pdfium } from './pdfium.ts';

const [WHITE, CLEAR] = [0xffff_ffff, 0];
const WITH_ANNOTATIONS = 1;
const PROBE: Size = { width: 32, height: 32 };

/** Draws the `box` alone, so a deep zoom costs no more than a page. */
export function render(open: OpenPage, box: Region, canvas: Size): Pixels {
  return { ...canvas, channels: 3, data: paint(open, box, canvas, WHITE, true, rgbOf) };
}

export function renderWithoutText(open: OpenPage, box: Region, canvas: Size): Pixels {
  for (const { type, handle } of objectsOf(open)) if (type === OBJECT.text) pdfium.FPDFPageObj_SetIsActive(handle, 0);
  return render(open, box, canvas);
}

/** What the page's active objects leave in the `box`. */
export function probe(open: OpenPage, box: Region, withAnnotations = false): 'nothing' | 'white' | 'ink' {
  const padded = { x: box.x - 1, y: box.y - 1, width: box.width + 2, height: box.height + 2 };
  return paint(open, padded, PROBE, CLEAR, withAnnotations, (bgra) => {
    const pixels = new Uint32Array(bgra.buffer, bgra.byteOffset, bgra.length / 4).filter((pixel) => pixel >>> 24);
    if (!pixels.length) return 'nothing';
    return pixels.every((pixel) => (pixel & 0xf8f8f8) === 0xf8f8f8) ? 'white' : 'ink';
  });
}

function paint<Result>(
  { page, form, size }: OpenPage,
  box: Region,
  { width, height }: Size,
  background: number,
  withAnnotations: boolean,
  read: (bgra: Uint8Array) => Result,
): Result {
  const [across, down] = [width / box.width, height / box.height];
  const whole = scaled(size, 1);
  const place = [-box.x * across, -box.y * down, whole.width * across, whole.height * down].map(Math.round);

  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  if (!bitmap) throw new Error('it needs too much memory');
  try {
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, background);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, ...place, 0, withAnnotations ? WITH_ANNOTATIONS : 0);
    if (withAnnotations) pdfium.FPDF_FFLDraw(form, bitmap, page, ...place, 0, 0);
    return read(bytesAt(pdfium.FPDFBitmap_GetBuffer(bitmap), 4 * width * height));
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
