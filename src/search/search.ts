// Searches files for words, and reads only those that the index does not have.

import type { OnProgress } from '../base/progress.ts';
import type { Walk, WalkedFile } from '../files/walk.ts';
import type { Opened } from '../media/read.ts';
import { unreadable } from '../media/read.ts';
import { textCache } from '../text/cache.ts';
import { candidatePages, indexedFiles, indexedHits, removeFiles } from './file-index.ts';
import type { Hit } from './match.ts';

export interface Searched {
  hits: Hit[];
  /** Why some or all of it could not be read. */
  fault?: string;
  /** Some text was searched, whatever the `fault`. */
  isReadInPart?: boolean;
  /** The file is of a kind that is not searched. */
  /** It is of a kind that is not searched. */
  isPassedOver?: true;
}

export interface SearchOptions {
  /** Throws `Unshowable`. */
  open(path: string): Promise<Opened>;
  signal: AbortSignal;
  onProgress?: OnProgress;
  /** Called with a file's hash before its text is stored, or given from the index. */
  onRead?(sha256: string): void;
}

/** Gives the files that have hits or a fault, or are passed over: at once those of the index, then the others as they are read. */
export async function* search(
  query: string,
  walk: Walk,
  options: SearchOptions,
): AsyncGenerator<Searched & { name: string }> {
  for (const { name, error } of walk.unreadable) yield { name, hits: [], fault: unreadable(error).message };

  const { hashes, gone } = indexedFiles(walk);
  try {
    const candidates = hashes.size ? candidatePages(query) : undefined;
    const unread: WalkedFile[] = [];
    for (const file of walk.files) {
      const sha256 = hashes.get(file.path);
      const hits = sha256 && candidates && indexedHits(query, sha256, candidates.get(sha256));
      if (sha256 === null && !file.isGiven) yield { name: file.name, hits: [], isPassedOver: true };
      else if (!hits) unread.push(file);
      else if (hits.length) {
        options.onRead?.(sha256);
        yield { name: file.name, hits };
      }
    }
    // Loading the decoders takes longer than all of the above.
    if (unread.length) yield* (await import('./read-files.ts')).searchUnread(query, unread, options);
  } finally {
    // At the end, when a file that was only renamed is known under its new name.
    removeFiles(gone);
    textCache.tellNotice(options.onProgress);
  }
}
