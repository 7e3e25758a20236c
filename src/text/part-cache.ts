// Where the result of reading a part of a page is kept.

import { LRUCache } from 'lru-cache';
import type { OnProgress } from '../base/progress.ts';
import { activeMasker } from '../media/masker.ts';
import type { Source } from '../media/source.ts';

interface Entry<Result> {
  get(): Result | undefined;
  set(result: Result): void;
}

/** As JSON. What is read of a file with a password, or for a model that gets no secrets, is never written to disk. */
const inMemory = new LRUCache<string, string>({ maxSize: 16 * 2 ** 20, sizeCalculation: (json) => json.length });

/** Throws `Unshowable` for a locked file, so that only a caller with its password gets what another has read. */
export async function cacheOf<Result>(
  source: Source,
  part: (string | number)[],
  onProgress?: OnProgress,
): Promise<Entry<Result>> {
  const { sha256, inner } = source.cacheKey;
  const key = [...(inner ? [inner] : []), ...part].join();
  const held: Entry<Result> = {
    get: () => JSON.parse(inMemory.get(sha256 + key) ?? 'null') ?? undefined,
    set: (result) => inMemory.set(sha256 + key, JSON.stringify(result)),
  };
  if (await source.isProtected()) return held;
  const { textCache } = await import('./cache.ts');
  const stored: Entry<Result> = {
    get() {
      const known = textCache.part<Result>(sha256, key);
      textCache.tellNotice(onProgress);
      return known;
    },
    set: (result) => textCache.keepPart(sha256, key, result),
  };
  return activeMasker() ? { get: () => held.get() ?? stored.get(), set: held.set } : stored;
}
