// Searches files for words, and reads only those that the index does not have.

import type { Walk, WalkedFile } from '../files/walk.ts';
import { unreadable } from '../media/read.ts';
import { textCache } from '../text/cache.ts';
import { indexedFiles, removeFiles } from './file-index.ts';
import { candidatePages, indexedHits } from './page-index.ts';
import type { Searched, SearchOptions } from './types.ts';

/** Gives the files that have hits or a fault, or are passed over: at once those of the index, then the others as they are read. */
export async function* search(
  query: string,
  walk: Walk,
  options: SearchOptions,
): AsyncGenerator<Searched & { name: string }> {
  for (const { name, error } of walk.unreadable) yield { name, hits: [], fault: unreadable(error).message };

  const { hashes, gone } = indexedFiles(walk, 'fault');
  const held = new Set(hashes.filter((sha256) => typeof sha256 === 'string'));
  const release = textCache.hold(held);
  try {
    const candidates = held.size ? candidatePages(query) : undefined;
    const unread: WalkedFile[] = [];
    for (const [place, file] of walk.files.entries()) {
      const sha256 = hashes[place];
      const hits = sha256 && candidates && indexedHits(query, candidates.get(sha256));
      if (sha256 === null && !file.isGiven) yield { name: file.name, hits: [], isPassedOver: true };
      else if (!hits) unread.push(file);
      else if (hits.length) {
        options.onRead?.(sha256);
        yield { name: file.name, hits };
      }
    }
    // Loading the decoders takes longer than all of the above.
    if (unread.length) yield* (await import('./read-files.ts')).searchUnread(query, unread, held, options);
  } finally {
    release();
    // At the end, when a file that was only renamed is known under its new name.
    removeFiles(gone);
    textCache.tellNotice(options.onProgress);
  }
}
