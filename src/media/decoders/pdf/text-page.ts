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
  const [a, b, c, d] = [floatOut(0), floatOut(1), floatOut(2), floatOut(3)];
  const isLevel = Math.abs(b) < Math.abs(a) / 100;
  if (!isLevel && Math.abs(a) > Math.abs(b) / 100) return undefined;
  pdfium.FPDFText_GetCharBox(textPage, index, OUT, OUT + 8, OUT + 16, OUT + 24);
  pdfium.FPDFText_GetCharOrigin(textPage, index, OUT + 32, OUT + 40);
  const xs = [doubleOut(0) - doubleOut(4), doubleOut(1) - doubleOut(4)];
  const ys = [doubleOut(2) - doubleOut(5), doubleOut(3) - doubleOut(5)];
  const size = pdfium.FPDFText_GetFontSize(textPage, index);
  const heights = (isLevel ? ys : xs).map((height) => height / (size * (isLevel ? d : c)));
  const [from = 0, to = 0] = (isLevel ? xs : ys).map((length) => length / (size * (isLevel ? a : b)));
  return { top: Math.max(...heights), bottom: Math.min(...heights), width: Math.abs(to - from) };
}
