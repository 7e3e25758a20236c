// From PDF's coordinates, which start at the bottom of an uncropped and unturned sheet, to those of `region`.
import type { Region } from '../../../image/geometry.ts';
import { floatOut, OUT, pdfium } from './pdfium.ts';

export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export function displayMatrix(page: number): Matrix {
  pdfium.FPDF_GetPageBoundingBox(page, OUT);
  const [left, top, right, bottom] = [floatOut(0), floatOut(1), floatOut(2), floatOut(3)];
  switch (pdfium.FPDFPage_GetRotation(page)) {
    case 1:
      return [0, 1, 1, 0, -bottom, -left];
    case 2:
      return [-1, 0, 0, 1, right, -bottom];
    case 3:
      return [0, -1, -1, 0, top, right];
    default:
      return [1, 0, 0, -1, -left, top];
  }
}

/** The matrix at `OUT`, followed by `outer`. */
export function matrixOut(outer: Matrix): Matrix {
  const [a, b, c, d, e, f] = outer;
  const x = (row: number): number => floatOut(row) * a + floatOut(row + 1) * c;
  const y = (row: number): number => floatOut(row) * b + floatOut(row + 1) * d;
  return [x(0), y(0), x(2), y(2), x(4) + e, y(4) + f];
}

/** The direction of writing that `matrixOut` would show, clockwise from left to right. */
export function degreesOut(outer: Matrix): number {
  const across = floatOut(0) * outer[0] + floatOut(1) * outer[2];
  const down = floatOut(0) * outer[1] + floatOut(1) * outer[3];
  return (Math.round((Math.atan2(down, across) * 180) / Math.PI) + 360) % 360;
}

/** The box around the rectangle at `OUT`, which is two opposite corners. */
export function boxOut(matrix: Matrix): Region {
  return boxOf(floatOut(0), floatOut(1), floatOut(2), floatOut(3), matrix);
}

/** Runs for every character, so it makes no arrays. */
export function boxOf(x1: number, y1: number, x2: number, y2: number, m: Matrix): Region {
  const width = Math.abs(m[0] * (x2 - x1)) + Math.abs(m[2] * (y2 - y1));
  const height = Math.abs(m[1] * (x2 - x1)) + Math.abs(m[3] * (y2 - y1));
  const x = (m[0] * (x1 + x2) + m[2] * (y1 + y2) - width) / 2 + m[4];
  const y = (m[1] * (x1 + x2) + m[3] * (y1 + y2) - height) / 2 + m[5];
  return { x, y, width, height };
}
