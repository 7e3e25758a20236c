// How far the lines of a page slope, by the direction in which its text falls into the sharpest rows.
import { scaled } from '../../../image/geometry.ts';
import { drawStrip, type Raster } from './raster.ts';
import type { Point, Strip } from './strip.ts';

const SAMPLE_EDGE = 1000;
/** Between two pixels side by side, in levels of 255. */
const STROKE_CONTRAST = 32;
const DEGREES = { most: 10, step: 0.25 };
/** A page stays as it is unless a turn makes its rows this much sharper. */
const LEAST_GAIN = 1.2;

/** The strip, turned to follow the lines of text in it, and grown to keep its corners. */
export function straightened(raster: Raster, page: Strip): Strip {
  const size = { width: page.length, height: page.thickness };
  const sample = drawStrip(raster, page, scaled(size, Math.min(1, SAMPLE_EDGE / Math.max(size.width, size.height))));
  const strokes = strokesIn(sample);
  let best = { skew: 0, sharpness: LEAST_GAIN * sharpnessOf(strokes, 0) };
  for (let degrees = -DEGREES.most; degrees <= DEGREES.most; degrees += DEGREES.step) {
    const skew = (degrees * Math.PI) / 180;
    const sharpness = sharpnessOf(strokes, skew);
    if (sharpness > best.sharpness) best = { skew, sharpness };
  }
  const [cos, sin] = [Math.cos(best.skew), Math.abs(Math.sin(best.skew))];
  const { length, thickness, angle } = page;
  return {
    ...page,
    length: length * cos + thickness * sin,
    thickness: length * sin + thickness * cos,
    angle: angle + best.skew,
  };
}

/** The sides of letters. Rules and the paper's top edge have none. */
function strokesIn({ data, width, height }: Raster): Point[] {
  const points: Point[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 1, green = 3 * (y * width + 1) + 1; x < width; x++, green += 3) {
      if (Math.abs((data[green] ?? 0) - (data[green - 3] ?? 0)) > STROKE_CONTRAST) points.push({ x, y });
    }
  }
  return points;
}

/** The sum of the squared steps from each row's count of strokes to the next's. */
function sharpnessOf(strokes: Point[], skew: number): number {
  const slope = Math.tan(skew);
  const rows = new Int32Array(3 * SAMPLE_EDGE);
  for (const { x, y } of strokes) {
    const row = SAMPLE_EDGE + y - Math.round(x * slope);
    rows[row] = (rows[row] ?? 0) + 1;
  }
  return rows.reduce((sum, count, row) => sum + (count - (rows[row - 1] ?? 0)) ** 2, 0);
}
