// From the detector's map of where text is, to a strip round each run of it.
import type { Size } from '../../../../image/geometry.ts';
import { type Point, type Strip, turned } from '../strip.ts';

/** For each pixel, from 0 to 255, how likely it is to lie in the core of a run of text. */
export interface Heatmap extends Size {
  data: Uint8Array;
}

const IN_CORE = 0.2 * 255;
const LEAST_MEAN = 0.45 * 255;
const LEAST_THICKNESS = 2.5;
/** The detector was taught outlines that were shrunk by their area over their perimeter. This grows them back. */
const GROWTH = 1.4;

/** Each strip points along its longer side, one way or the other. Clears the map. */
export function stripsIn(map: Heatmap): Strip[] {
  const strips: Strip[] = [];
  for (let at = 0; at < map.data.length; at++) {
    if ((map.data[at] ?? 0) <= IN_CORE) continue;
    const { corners, mean } = takeBlob(map, at);
    if (mean < LEAST_MEAN) continue;
    const core = smallestStrip(convexHull(corners));
    if (core.thickness < LEAST_THICKNESS) continue;
    const growth = (GROWTH * core.length * core.thickness) / (core.length + core.thickness);
    strips.push({ ...core, length: core.length + growth, thickness: core.thickness + growth });
  }
  return strips;
}

/** Flood fill, a row's run at a time. Gives the corners of those runs. */
function takeBlob({ data, width }: Heatmap, seed: number): { corners: Point[]; mean: number } {
  const isCore = (at: number): boolean => (data[at] ?? 0) > IN_CORE;
  const corners: Point[] = [];
  const seeds = [seed];
  let [sum, area] = [0, 0];
  for (let start = seeds.pop(); start !== undefined; start = seeds.pop()) {
    if (!isCore(start)) continue;
    const y = Math.floor(start / width);
    const row = y * width;
    while (start > row && isCore(start - 1)) start--;
    let end = start;
    for (; end < row + width && isCore(end); end++) {
      sum += data[end] ?? 0;
      data[end] = 0;
      if (isCore(end - width) && (end === start || !isCore(end - width - 1))) seeds.push(end - width);
      if (isCore(end + width) && (end === start || !isCore(end + width - 1))) seeds.push(end + width);
    }
    area += end - start;
    for (const x of [start - row, end - row]) corners.push({ x, y }, { x, y: y + 1 });
  }
  return { corners, mean: sum / area };
}

/** Andrew's monotone chain. */
function convexHull(points: Point[]): Point[] {
  const half = (sorted: Point[]): Point[] => {
    const chain: Point[] = [];
    for (const c of sorted) {
      for (let a = chain.at(-2), b = chain.at(-1); a && b; a = chain.at(-2), b = chain.at(-1)) {
        if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
        chain.pop();
      }
      chain.push(c);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.toReversed())];
}

/** The smallest rectangle round a convex outline lies along one of its sides. */
function smallestStrip(hull: Point[]): Strip {
  const candidates = hull.map((from, i): Strip => {
    const to = hull[i + 1] ?? hull[0] ?? from;
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [along, length] = middleAndSpan(hull.map(({ x, y }) => x * cos + y * sin));
    const [across, thickness] = middleAndSpan(hull.map(({ x, y }) => y * cos - x * sin));
    return { x: along * cos - across * sin, y: along * sin + across * cos, length, thickness, angle };
  });
  const best = candidates.reduce((a, b) => (a.length * a.thickness <= b.length * b.thickness ? a : b));
  return best.length < best.thickness ? turned(best, 1) : best;
}

function middleAndSpan(values: number[]): [number, number] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return [(least + most) / 2, most - least];
}
