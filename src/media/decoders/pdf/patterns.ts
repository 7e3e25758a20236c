// The places where a page may draw a QR or bar code as shapes, so that only those have to be scanned.
import { intersection, type Region, union } from '../../../image/geometry.ts';
import { OBJECT, type PageObject } from './objects.ts';
import { pdfium } from './pdfium.ts';

/** In points: the widest space between two bars, and the longest code. */
const MAX_GAP = 16;
const MAX_EDGE = 450;
/** The shortest bar code has about 20 bars, each of two segments or more. */
const MIN_SEGMENTS = 40;

/** The bounds of each run of paths that are drawn one after another, close together. */
export function patternsOf(objects: PageObject[]): Region[] {
  const runs: { box: Region; segments: number }[] = [];
  for (const { type, box, handle } of objects) {
    if (type !== OBJECT.path || !box || !isSmall(box)) continue;
    const segments = pdfium.FPDFPath_CountSegments(handle);
    const run = runs.at(-1);
    if (run && isNear(run.box, box) && isSmall(union(run.box, box))) {
      run.box = union(run.box, box);
      run.segments += segments;
    } else {
      runs.push({ box, segments });
    }
  }
  return runs.flatMap(({ box, segments }) => (segments >= MIN_SEGMENTS ? box : []));
}

function isSmall({ width, height }: Region): boolean {
  return Math.max(width, height) <= MAX_EDGE;
}

function isNear({ x, y, width, height }: Region, other: Region): boolean {
  const around = { x: x - MAX_GAP, y: y - MAX_GAP, width: width + 2 * MAX_GAP, height: height + 2 * MAX_GAP };
  return Boolean(intersection(around, other));
}
