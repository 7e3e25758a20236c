// The one door through which pictures enter, and the source of their fitted bytes afterwards.
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type Fit, fit } from './fit.ts';
import type { FitLimits } from './limits.ts';
import { type ImageRef, type Origin, type Picture, type View, withholdFor } from './picture.ts';
import type { Store } from './store.ts';

/** Room for the pictures of a few full requests. Fitting is deterministic, so a miss costs only time. */
const CACHE_BYTES = 96 * 2 ** 20;
const CACHE_ENTRIES = 1024;

/** Bytes, or a way to get them that may throw `Unshowable`. */
export type Bytes = Buffer | (() => Promise<Buffer>);

export type FitCache = LRUCache<string, Fit>;

export function fitCache(): FitCache {
  return new LRUCache({
    max: CACHE_ENTRIES,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ images }) => images.reduce((size, { base64 }) => size + base64.length, 1),
  });
}

export class Gallery {
  readonly store: Store;
  readonly #fits: FitCache;

  /** The turns of one agent share `fits`. */
  constructor(store: Store, fits: FitCache = fitCache()) {
    this.store = store;
    this.#fits = fits;
  }

  /** Never throws for a bad picture. `limits` are those of the model that is about to get it. */
  async admit(content: Bytes, origin: Origin, limits: FitLimits, view: View = {}): Promise<Picture> {
    try {
      const bytes = Buffer.isBuffer(content) ? content : await content();
      const sha256 = hash(bytes);
      const { original } = await this.#fitOnce(sha256, view, limits, () => bytes);
      this.store.put(sha256, bytes);
      const id = `img_${hash(sha256 + viewKey(view)).slice(0, 8)}`;
      return { id, source: origin.source, name: origin.name, sha256, original, view } as ImageRef;
    } catch (error) {
      return withholdFor(origin, error);
    }
  }

  /** Throws `Unshowable` only when the stored original has gone. */
  fit({ sha256, view }: ImageRef, limits: FitLimits): Promise<Fit> {
    return this.#fitOnce(sha256, view, limits, () => this.store.get(sha256));
  }

  async #fitOnce(sha256: string, view: View, limits: FitLimits, read: () => Buffer | Promise<Buffer>): Promise<Fit> {
    const { types, maxEdge, maxBytes, maxTiles, coverAll } = limits;
    const key = [sha256, viewKey(view), types, maxEdge, maxBytes, maxTiles, coverAll].join();
    const result = this.#fits.get(key) ?? (await fit(await read(), view, limits));
    this.#fits.set(key, result);
    return result;
  }
}

function hash(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex');
}

function viewKey({ page = 1, region }: View): string {
  return [page, region?.x, region?.y, region?.width, region?.height].join();
}
