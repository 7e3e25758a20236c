// The one door through which pictures enter, and the source of their fitted bytes afterwards.
import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import { Limiter } from '../base/limiter.ts';
import { type Fit, fit } from './fit.ts';
import type { FitLimits } from './limits.ts';
import { type ImageRef, type Origin, type Picture, type View, withholdFor } from './picture.ts';
import type { Store } from './store.ts';

/** Room for the pictures of two full requests. Fitting is deterministic, so a miss costs only time. */
const CACHE_BYTES = 40 * 2 ** 20;
const CACHE_ENTRIES = 1024;

/** Bytes, or a way to get them that may throw `Unshowable`. */
export type Bytes = Buffer | (() => Promise<Buffer>);

/** What the turns of one agent share. */
export class FitCache {
  readonly limiter = new Limiter(Math.max(2, availableParallelism()));
  readonly fits = new LRUCache<string, Fit>({
    max: CACHE_ENTRIES,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ images }) => images.reduce((size, { base64 }) => size + base64.length, 1),
  });
}

export class ImageLoader {
  readonly store: Store;
  readonly #fitCache: FitCache;

  constructor(store: Store, fitCache: FitCache = new FitCache()) {
    this.store = store;
    this.#fitCache = fitCache;
  }

  /** Never throws for a bad picture. `limits` are those of the model that is about to get it. */
  admit(content: Bytes, origin: Origin, limits: FitLimits, view: View = {}): Promise<Picture> {
    const admitted = this.#fitCache.limiter.run(async () => {
      const bytes = Buffer.isBuffer(content) ? content : await content();
      const sha256 = hash(bytes);
      const { original } = await this.#fitOnce(keyOf(sha256, view, limits), async () => fit(bytes, view, limits));
      this.store.put(sha256, bytes);
      const id = `img_${hash(sha256 + viewKey(view)).slice(0, 8)}`;
      return { id, source: origin.source, name: origin.name, sha256, original, view } as ImageRef;
    });
    return admitted.catch((error: unknown) => withholdFor(origin, error));
  }

  /** Throws `Unshowable` only when the stored original has gone. */
  fit({ sha256, view }: ImageRef, limits: FitLimits): Promise<Fit> {
    const anew = async (): Promise<Fit> => fit(await this.store.get(sha256), view, limits);
    return this.#fitOnce(keyOf(sha256, view, limits), () => this.#fitCache.limiter.run(anew));
  }

  /** Stores the very bytes that a model gets, for a person to see later. */
  keepSent(sent: Fit | undefined): void {
    for (const { sha256, base64 } of sent?.images ?? []) {
      if (!this.store.has(sha256)) this.store.put(sha256, Buffer.from(base64, 'base64'));
    }
  }

  /** Moves bytes into the store, so that they take no memory while they wait to be admitted. */
  spool(bytes: Buffer): Bytes {
    const sha256 = hash(bytes);
    this.store.put(sha256, bytes);
    return this.store.get.bind(this.store, sha256);
  }

  async #fitOnce(key: string, make: () => Promise<Fit>): Promise<Fit> {
    const { fits } = this.#fitCache;
    const result = fits.get(key) ?? (await make());
    fits.set(key, result);
    return result;
  }
}

function keyOf(sha256: string, view: View, { types, maxEdge, maxBytes, maxTiles, coverAll }: FitLimits): string {
  return [sha256, viewKey(view), types, maxEdge, maxBytes, maxTiles, coverAll].join();
}

function hash(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex');
}

function viewKey({ page = 1, region }: View): string {
  return [page, region?.x, region?.y, region?.width, region?.height].join();
}
