// Cuts a picture into the squares that the vision encoder takes.
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Sharp } from 'sharp';
import { messageOf } from '../../../base/errors.ts';
import type { Region } from '../../../image/geometry.ts';
import { runtime } from '../../host/runtime.ts';
import { TILE_EDGE } from './architecture.ts';
import { BadRequest } from './request.ts';

/** How many tiles go along the longer edge. The model was trained on up to four. */
const TILES_A_SIDE = { low: { least: 1, most: 1 }, natural: { least: 1, most: 4 }, fine: { least: 2, most: 4 } };
/** A margin is blank if no level in it is further than this from the corner's. */
const BLANK_WITHIN = 6;

/** What lies inside each picture's margins, by its hash, so that a follow-up decodes nothing. */
const contents = new LRUCache<string, Region>({ max: 128 });

export interface Tile {
  /** The same for the same part of the same picture. */
  key: string;
  /** RGB bytes, made only when the tile is not in a cache. */
  pixels(): Promise<Uint8Array>;
}

/** The whole picture as one tile and, if that loses detail, what is inside its blank margins as rows of tiles too. */
export interface TiledPicture {
  overview: Tile;
  rows: Tile[][];
}

/** `fine` enlarges a picture that would fit one tile, which helps with small things and takes up to five times as long. */
export type Detail = keyof typeof TILES_A_SIDE;

/** Each edge is stretched to a whole number of tiles, as in training. */
function gridFor(width: number, height: number, detail: Detail): { columns: number; rows: number } {
  const longest = Math.max(width, height);
  const { least, most } = TILES_A_SIDE[detail];
  const along = Math.min(Math.max(Math.ceil(longest / TILE_EDGE), least), most);
  return { columns: Math.ceil((along * width) / longest), rows: Math.ceil((along * height) / longest) };
}

export async function cutIntoTiles(bytes: Buffer, detail: Detail): Promise<TiledPicture> {
  const hash = createHash('sha256').update(bytes).digest('hex');
  const opaque = (): Sharp => runtime.sharp(bytes).flatten({ background: '#fff' });
  const { width, height } = await runtime.sharp(bytes).metadata().catch(refuse);
  const { columns, rows } = gridFor(width, height, detail);

  const tile = (across: number, down: number, left: number, top: number): Tile => ({
    key: `${hash} ${across}x${down} ${left},${top}`,
    pixels: () =>
      opaque()
        .resize(across * TILE_EDGE, down * TILE_EDGE, { fit: 'fill' })
        .extract({ left, top, width: TILE_EDGE, height: TILE_EDGE })
        .toColourspace('srgb')
        .raw()
        .toBuffer()
        .catch(refuse),
  });
  const overview = tile(1, 1, 0, 0);
  if (columns * rows === 1) return { overview, rows: [] };

  const content = contents.get(hash) ?? (await contentOf(opaque()));
  contents.set(hash, content);
  const lefts = startsOfTiles(content.x / width, content.width / width, columns);
  const tops = startsOfTiles(content.y / height, content.height / height, rows);
  return { overview, rows: tops.map((top) => lefts.map((left) => tile(columns, rows, left, top))) };
}

/** What is left of a picture without its blank margins. */
async function contentOf(picture: Sharp): Promise<Region> {
  const trimmed = picture.trim({ threshold: BLANK_WITHIN, lineArt: true }).raw();
  const { info } = await trimmed.toBuffer({ resolveWithObject: true }).catch(refuse);
  return { x: -(info.trimOffsetLeft ?? 0), y: -(info.trimOffsetTop ?? 0), width: info.width, height: info.height };
}

/** The fewest tiles that cover a part of an edge `tiles` long, centred on it. The part is in shares of that edge. */
function startsOfTiles(start: number, length: number, tiles: number): number[] {
  const count = Math.ceil(length * tiles);
  const centred = (start + length / 2) * tiles - count / 2;
  const first = Math.round(Math.max(0, Math.min(centred, tiles - count)) * TILE_EDGE);
  return Array.from({ length: count }, (_, index) => first + index * TILE_EDGE);
}

function refuse(error: unknown): never {
  throw new BadRequest(`A picture cannot be decoded: ${messageOf(error)}`);
}
