import { closeSync, openSync, readSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { runtime, type Session } from '../../host/runtime.ts';
import { outputOf } from '../../host/session.ts';
import { TILE_EDGE } from './architecture.ts';
import { widen } from './bfloat16.ts';
import type { Chunk } from './prompt.ts';
import type { Tile } from './tiles.ts';

/** About 250 kB each: 32 MB for two dozen large pictures. */
const CACHED_TILES = 128;

/** Turns tokens and tiles into the vectors that the decoder reads. */
export class Embedder {
  readonly #vision: Session;
  /** The table of token embeddings stays on disk, since a prompt needs few of its rows. */
  readonly #table: number;
  readonly #width: number;
  readonly #seen = new LRUCache<string, Float32Array>({ max: CACHED_TILES });

  constructor(vision: Session, tablePath: string, width: number) {
    this.#vision = vision;
    this.#table = openSync(tablePath, 'r');
    this.#width = width;
  }

  async embed({ tokens, tile }: Chunk): Promise<Float32Array> {
    const rows = tokens.map((token) => this.#embedToken(token));
    if (tile) rows.push(await this.#embedTile(tile));
    const joined = new Float32Array(rows.reduce((sum, row) => sum + row.length, 0));
    for (const [index, row] of rows.entries()) joined.set(row, index * this.#width);
    return joined;
  }

  release(): Promise<void> {
    closeSync(this.#table);
    return this.#vision.release();
  }

  #embedToken(token: number): Float32Array {
    const row = new Uint16Array(this.#width);
    readSync(this.#table, row, 0, row.byteLength, token * row.byteLength);
    return widen(row);
  }

  async #embedTile(tile: Tile): Promise<Float32Array> {
    const known = this.#seen.get(tile.key);
    if (known) return known;
    const pixels = new runtime.onnx.Tensor(new Uint8Array(await tile.pixels()), [1, TILE_EDGE, TILE_EDGE, 3]);
    const embeddings = outputOf(await this.#vision.run({ pixels }), 'embeddings');
    this.#seen.set(tile.key, embeddings);
    return embeddings;
  }
}
