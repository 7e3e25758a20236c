// PDFium's list of a page's characters.
import type { Region } from '../../../image/geometry.ts';
import type { OpenPage } from './document.ts';
import { boxOf, type Matrix } from './matrix.ts';
import { doubleOut, floatOut, OUT, pdfium } from './pdfium.ts';

export function withTextPage<Result>({ page }: OpenPage, use: (textPage: number) => Result): Result {
  const textPage = pdfium.FPDFText_LoadPage(page);
  try {
    return use(textPage);
  } finally {
    pdfium.FPDFText_ClosePage(textPage);
  }
}

export function codesOf(textPage: number): Uint32Array {
  const codes = new Uint32Array(Math.max(0, pdfium.FPDFText_CountChars(textPage)));
  for (let index = 0; index < codes.length; index++) codes[index] = pdfium.FPDFText_GetUnicode(textPage, index);
  return codes;
}

export function characterOf(code: number): string {
  if (code <= 0xffff) return String.fromCharCode(code);
  return code > 0x10ffff ? '\ufffd' : String.fromCodePoint(code);
}

export function inkBoxOf(textPage: number, index: number, matrix: Matrix): Region {
  pdfium.FPDFText_GetCharBox(textPage, index, OUT, OUT + 8, OUT + 16, OUT + 24);
  return boxOf(doubleOut(0), doubleOut(2), doubleOut(1), doubleOut(3), matrix);
}

/** The extent of a glyph's ink, from its baseline and in units of its font's size. */
export interface Shape {
  top: number;
  bottom: number;
  width: number;
}

/** `undefined` for text at an angle, whose box says little. */
export function shapeOf(textPage: number, index: number): Shape | undefined {
  pdfium.FPDFText_GetMatrix(textPage, index, OUT);
  const isLevel = Math.abs(floatOut(1)) < Math.abs(floatOut(0)) / 100;
  if (!isLevel && Math.abs(floatOut(0)) > Math.abs(floatOut(1)) / 100) return undefined;
  // The axes along the line and across it: 0 is x, and 1 is y.
  const along = isLevel ? 0 : 1;
  const across = 1 - along;
  const size = pdfium.FPDFText_GetFontSize(textPage, index);
  const unitAlong = size * floatOut(along);
  const unitAcross = size * floatOut(2 + across);
  pdfium.FPDFText_GetCharBox(textPage, index, OUT, OUT + 8, OUT + 16, OUT + 24);
  pdfium.FPDFText_GetCharOrigin(textPage, index, OUT + 32, OUT + 40);
  const one = edgeOut(across, 0) / unitAcross;
  const other = edgeOut(across, 1) / unitAcross;
  const width = Math.abs(edgeOut(along, 1) / unitAlong - edgeOut(along, 0) / unitAlong);
  return { top: Math.max(one, other), bottom: Math.min(one, other), width };
}

/** How far an edge of the box at `OUT` is from the origin that follows it. */
function edgeOut(axis: number, end: 0 | 1): number {
  return doubleOut(2 * axis + end) - doubleOut(4 + axis);
}
