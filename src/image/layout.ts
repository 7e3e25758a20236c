// Decides which part of a page is shown, at what scale, and in how many tiles. Pure geometry.
import { formatRegion, formatSize, type Region, type Size, scaled } from './geometry.ts';
import type { FitLimits } from './limits.ts';
import { OutOfRange } from './unshowable.ts';

/** A picture is long when one edge is at least this many times the other. */
const LONG = 2.5;
/** The share of a tile that the next one repeats, so that no line of text is cut in both. */
const OVERLAP = 0.05;
/** A small region or drawing is enlarged towards this edge; more adds tokens and no detail. */
const COMFORTABLE_EDGE = 1024;
const MAX_ZOOM = 8;

export interface Layout {
  /** The part of the page that is drawn. */
  box: Region;
  /** The size at which `box` is drawn. */
  canvas: Size;
  /** Parts of the canvas, in reading order. One covers all of it unless the picture is long. */
  tiles: Region[];
  /** The part that was asked for and that the tiles do not reach. */
  rest?: Region;
  /** The picture is long, and had to shrink below half to be covered. */
  cramped: boolean;
}

type LayoutLimits = Pick<FitLimits, 'maxEdge' | 'maxTiles' | 'coverAll' | 'untiled'>;

export function layOut(
  page: { size: Size; vectorScale?: number },
  region: Region | undefined,
  limits: LayoutLimits,
): Layout {
  const box = region ? clip(region, page.size) : { x: 0, y: 0, ...page.size };
  const [short, long] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
  const readable = page.vectorScale ?? 1;
  const fitting = limits.maxEdge / long;
  if (long >= LONG * short && fitting < readable / 2 && !limits.untiled) return inTiles(box, readable, limits);

  const comfortable = Math.min(COMFORTABLE_EDGE, limits.maxEdge) / long;
  // A whole number, so that each original pixel stays distinct.
  const zoom = region ? Math.max(1, Math.min(MAX_ZOOM, Math.ceil(comfortable))) : 1;
  const canvas = scaled(box, Math.min(fitting, page.vectorScale ? Math.max(readable, comfortable) : zoom));
  return { box, canvas, tiles: [{ x: 0, y: 0, ...canvas }], cramped: false };
}

function inTiles(box: Region, readable: number, limits: LayoutLimits): Layout {
  // Wide pictures are laid out as tall ones on their side.
  if (box.width > box.height) {
    const tall = inTiles(transposed(box), readable, limits);
    const canvas = { width: tall.canvas.height, height: tall.canvas.width };
    return {
      ...tall,
      box: transposed(tall.box),
      canvas,
      tiles: tall.tiles.map(transposed),
      rest: tall.rest && transposed(tall.rest),
    };
  }
  const { maxEdge, maxTiles, coverAll } = limits;
  const stride = Math.floor(maxEdge * (1 - OVERLAP));
  const reach = maxEdge + stride * (maxTiles - 1);
  const covering = reach / box.height;
  const scale = Math.min(readable, maxEdge / box.width, coverAll ? covering : Math.max(covering, readable / 2));

  const height = scale > covering ? Math.floor(reach / scale) : box.height;
  const shown = { ...box, height };
  const canvas = scaled(shown, scale);
  const count = Math.ceil(Math.max(0, canvas.height - maxEdge) / stride) + 1;
  // Tiles of one size, evenly spread, in place of full ones and a sliver.
  const length = Math.ceil((canvas.height + (count - 1) * (maxEdge - stride)) / count);
  const step = count > 1 ? (canvas.height - length) / (count - 1) : 0;
  const tiles = Array.from({ length: count }, (_, i) => ({
    x: 0,
    y: Math.round(i * step),
    width: canvas.width,
    height: length,
  }));

  const resumeAt = Math.max(0, height - Math.ceil((maxEdge - stride) / scale));
  const rest = height < box.height ? { ...box, y: box.y + resumeAt, height: box.height - resumeAt } : undefined;
  return { box: shown, canvas, tiles, rest, cramped: scale < readable / 2 };
}

function transposed({ x, y, width, height }: Region): Region {
  return { x: y, y: x, width: height, height: width };
}

export function clip(region: Region, page: Size): Region {
  const { x, y } = region;
  const [width, height] = [Math.min(region.width, page.width - x), Math.min(region.height, page.height - y)];
  if (width > 0 && height > 0) return { x, y, width, height };
  const cause = `The region (${formatRegion(region)}) lies outside the picture, which is ${formatSize(page)}.`;
  throw new OutOfRange('region', `${cause} Choose one inside it.`);
}
