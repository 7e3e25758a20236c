// The straight lines that a page draws. They tell the rows of a table from the lines of a wrapped cell.
import type { Region } from '../../../image/geometry.ts';
import { OBJECT, type PageObject } from './objects.ts';
import { OUT, pdfium, uintOut } from './pdfium.ts';

/** In points. */
const MAX_THICKNESS = 4;
const MIN_LENGTH = 12;
/** A page with more is a drawing or a map. */
const MAX_RULES = 5000;
const RECTANGLE_SEGMENTS = 5;

/** Thin paths, and the top and bottom of each outlined rectangle. */
export function rulesOf(objects: PageObject[]): Region[] {
  const rules = objects.flatMap(({ type, box, handle }) => {
    if (type !== OBJECT.path || !box || Math.max(box.width, box.height) < MIN_LENGTH) return [];
    if (Math.min(box.width, box.height) <= MAX_THICKNESS) return [box];
    return isOutlinedRectangle(handle) ? [box.y, box.y + box.height].map((y) => ({ ...box, y, height: 0 })) : [];
  });
  return rules.length > MAX_RULES ? [] : rules;
}

function isOutlinedRectangle(path: number): boolean {
  if (pdfium.FPDFPath_CountSegments(path) !== RECTANGLE_SEGMENTS) return false;
  pdfium.FPDFPath_GetDrawMode(path, OUT, OUT + 4);
  return uintOut(1) !== 0;
}
