// The places where a page may draw a QR or bar code as shapes, so that only those have to be scanned.
import { intersection, type Region, union } from '../../../image/geometry.ts';
import { OBJECT, type PageObject } from './objects.ts';
import { pdfium } from './pdfium.ts';

/** In points: the widest space between two bars, and the longest code. */
const MAX_GAP = 16;
const MAX_EDGE = 450;
/** A single rectangle or line that is longer is a border or a background, and no bar. */
const BAR = { length: 100, segments: 5 };
/** The shortest bar code has about 20 bars, each of two segments or more. */
const MIN_SEGMENTS = 40;
/** In square points. A table's borders are as many, but enclose far more. */
const MAX_AREA_A_SEGMENT = 100;

/** The bounds of each run of paths that are drawn one after another, close together. */
export function patternsOf(objects: PageObject[]): Region[] {
  const runs: { box: Region; segments: number }[] = [];
  for (const { type, box, handle } of objects) {
    if (type !== OBJECT.path || !box || !isSmall(box)) continue;
    const segments = pdfium.FPDFPath_CountSegments(handle);
    if (segments <= BAR.segments && Math.max(box.width, box.height) > BAR.length) continue;
    const run = runs.at(-1);
    if (run && isNear(run.box, box) && isSmall(union(run.box, box))) {
      run.box = union(run.box, box);
      run.segments += segments;
    } else {
      runs.push({ box, segments });
    }
  }
  return runs.flatMap(({ box, segments }) =>
    segments >= Math.max(MIN_SEGMENTS, (box.width * box.height) / MAX_AREA_A_SEGMENT) ? box : [],
  );
}

function isSmall({ width, height }: Region): boolean {
  return Math.max(width, height) <= MAX_EDGE;
}

function isNear({ x, y, width, height }: Region, other: Region): boolean {
  const around = { x: x - MAX_GAP, y: y - MAX_GAP, width: width + 2 * MAX_GAP, height: height + 2 * MAX_GAP };
  return Boolean(intersection(around, other));
}
