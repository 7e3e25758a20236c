// Finds the runs of text: in a small copy of the page first, and closer only where that is not enough.
import { type Region, scaled } from '../../../../image/geometry.ts';
import { runtime } from '../../../host/runtime.ts';
import type { Raster } from '../raster.ts';
import { contains, type Strip } from '../strip.ts';
import { type Heatmap, stripsIn } from './blobs.ts';
import { isLong } from './direction.ts';
import type { Network } from './network.ts';
import { planesOf } from './planes.ts';

const NORMALISATION = [
  { mean: 0.485, deviation: 0.229 },
  { mean: 0.456, deviation: 0.224 },
  { mean: 0.406, deviation: 0.225 },
];
/** The detector takes sides that are multiples of this. */
const GRID = 32;
/** The detector's memory grows with its input, so it sees a tile at a time, with a margin for context. */
const TILE = { edge: 960, margin: 32 };
const FIRST_PASS = { pixels: 500_000, shortEdge: 480 };
/** At a smaller scale than this, legible text may leave no trace. */
const LEAST_SCALE = 0.45;
/** A run that is thinner than this in the detector's pixels may have merged with others, or lost its ends. */
const SURE_THICKNESS = 10;

export async function findStrips(network: Network, page: Raster): Promise<Strip[]> {
  const { width, height } = page;
  const wanted = [Math.sqrt(FIRST_PASS.pixels / (width * height)), FIRST_PASS.shortEdge / Math.min(width, height)];
  const scale = Math.min(1, Math.max(...wanted));
  const first = await findAt(network, page, scale);
  const sure = first.filter(({ thickness }) => thickness * scale >= SURE_THICKNESS);
  if (scale === 1 || (scale >= LEAST_SCALE && sure.length >= 0.8 * first.length)) return first;
  const closer = await findAt(network, page, Math.min(1, Math.max(0.5, 2 * scale)));
  return mergeScales(sure, closer);
}

async function findAt(network: Network, page: Raster, scale: number): Promise<Strip[]> {
  const copy = await shrink(page, scale);
  const map: Heatmap = { ...copy, data: new Uint8Array(copy.width * copy.height) };
  for (const [y, height] of spansOf(copy.height)) {
    for (const [x, width] of spansOf(copy.width)) await mapTile(network, copy, { x, y, width, height }, map);
  }
  return stripsIn(map).map(({ x, y, length, thickness, angle }) => {
    return { x: x / scale, y: y / scale, length: length / scale, thickness: thickness / scale, angle };
  });
}

async function mapTile(network: Network, copy: Raster, tile: Region, map: Heatmap): Promise<void> {
  const [x, y] = [Math.max(0, tile.x - TILE.margin), Math.max(0, tile.y - TILE.margin)];
  const width = Math.min(copy.width, tile.x + tile.width + TILE.margin) - x;
  const height = Math.min(copy.height, tile.y + tile.height + TILE.margin) - y;
  const seen = { x, y, width, height };
  const chances = await network(planesOf(copy, seen, NORMALISATION), seen);
  for (let row = tile.y; row < tile.y + tile.height; row++) {
    for (let column = tile.x; column < tile.x + tile.width; column++) {
      map.data[row * map.width + column] = 255 * (chances[(row - y) * width + column - x] ?? 0);
    }
  }
}

async function shrink({ data, ...size }: Raster, scale: number): Promise<Raster> {
  const { width, height } = scaled(size, scale);
  const [right, bottom] = [onGrid(width) - width, onGrid(height) - height];
  const pixels = await runtime
    .sharp(data, { raw: { ...size, channels: 3 } })
    .resize(width, height, { fit: 'fill' })
    .extend({ right, bottom, extendWith: 'copy' })
    .raw()
    .toBuffer();
  return { data: pixels, width: width + right, height: height + bottom };
}

/** Large text is best seen from afar. But from there a block of small text looks like one thick run. */
export function mergeScales(far: Strip[], near: Strip[]): Strip[] {
  const isFiner = (strip: Strip, other: Strip): boolean => isLong(strip) && strip.thickness < other.thickness / 2;
  const finerLengthIn = (run: Strip): number =>
    near.reduce((sum, strip) => (contains(run, strip) && isFiner(strip, run) ? sum + strip.length : sum), 0);
  const runs = far.filter((run) => finerLengthIn(run) < run.length / 2);
  return [...runs, ...near.filter((strip) => !runs.some((run) => contains(run, strip) && !isFiner(strip, run)))];
}

function onGrid(length: number): number {
  return Math.ceil(length / GRID) * GRID;
}

/** The start and length of each tile along a side. */
function spansOf(side: number): [number, number][] {
  const length = onGrid(side / Math.ceil(side / TILE.edge));
  return Array.from({ length: Math.ceil(side / length) }, (_, i) => [i * length, Math.min(length, side - i * length)]);
}
