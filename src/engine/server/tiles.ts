// Cuts a picture into the squares that the vision encoder takes.
import { createHash } from 'node:crypto';
import { messageOf } from '../../base/errors.ts';
import { TILE_EDGE } from '../architecture.ts';
import { BadRequest } from './request.ts';
import type { Runtime } from './runtime.ts';

/** The most that the model was trained on. */
const MAX_TILES_A_SIDE = 4;

export interface Tile {
  /** The same for the same part of the same picture. */
  key: string;
  /** RGB bytes, made only when the tile is not in a cache. */
  pixels(): Promise<Uint8Array>;
}

/** The whole picture as one tile and, if that loses detail, as rows of tiles too. */
export interface TiledPicture {
  overview: Tile;
  rows: Tile[][];
}

/** `fine` enlarges a picture that would fit one tile, which helps with small print and takes up to five times as long. */
export type Detail = 'natural' | 'fine';

/** Each edge is stretched to a whole number of tiles, as in training. */
function gridFor(width: number, height: number, detail: Detail): { columns: number; rows: number } {
  const longest = Math.max(width, height);
  const along = Math.min(Math.max(Math.ceil(longest / TILE_EDGE), detail === 'fine' ? 2 : 1), MAX_TILES_A_SIDE);
  return { columns: Math.ceil((along * width) / longest), rows: Math.ceil((along * height) / longest) };
}

export async function cutIntoTiles({ sharp }: Runtime, bytes: Buffer, detail: Detail): Promise<TiledPicture> {
  const hash = createHash('sha256').update(bytes).digest('hex');
  const { width, height } = await sharp(bytes).metadata().catch(refuse);
  const { columns, rows } = gridFor(width, height, detail);

  const tile = (across: number, down: number, column: number, row: number): Tile => ({
    key: `${hash} ${across}x${down} ${column},${row}`,
    pixels: () =>
      sharp(bytes)
        .flatten({ background: '#fff' })
        .resize(across * TILE_EDGE, down * TILE_EDGE, { fit: 'fill' })
        .extract({ left: column * TILE_EDGE, top: row * TILE_EDGE, width: TILE_EDGE, height: TILE_EDGE })
        .toColourspace('srgb')
        .raw()
        .toBuffer()
        .catch(refuse),
  });
  const tileRow = (row: number): Tile[] =>
    Array.from({ length: columns }, (_, column) => tile(columns, rows, column, row));
  return {
    overview: tile(1, 1, 0, 0),
    rows: columns * rows > 1 ? Array.from({ length: rows }, (_, row) => tileRow(row)) : [],
  };
}

function refuse(error: unknown): never {
  throw new BadRequest(`A picture cannot be decoded: ${messageOf(error)}`);
}
