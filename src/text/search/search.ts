// Searches files for words, and reads only those that the index does not have.

import type { OnProgress } from '../../base/progress.ts';
import type { OpenedFile } from '../../vision/read.ts';
import { unreadable } from '../../vision/read.ts';
import { candidatePages, indexedFiles, indexedHits } from './file-index.ts';
import type { Hit } from './match.ts';
import type { Walk, WalkedFile } from './walk.ts';

export interface Searched {
  hits: Hit[];
  /** Why some or all of it could not be read. */
  fault?: string;
}

export interface SearchOptions {
  /** Throws `Unshowable`. */
  open(path: string): Promise<OpenedFile>;
  signal: AbortSignal;
  onProgress?: OnProgress;
}

/** Gives the files that have hits or a fault: at once those of the index, then the others as they are read. */
export async function* search(
  query: string,
  walk: Walk,
  options: SearchOptions,
): AsyncGenerator<Searched & { name: string }> {
  for (const { name, error } of walk.unreadable) yield { name, hits: [], fault: unreadable(error).message };

  const indexed = indexedFiles(walk);
  const candidates = indexed.size ? candidatePages(query) : new Map<string, number[]>();
  const unread: WalkedFile[] = [];
  for (const file of walk.files) {
    const sha256 = indexed.get(file.path);
    const hits = sha256 ? indexedHits(query, sha256, candidates.get(sha256)) : [];
    if (sha256 === undefined || !hits) unread.push(file);
    else if (hits.length) yield { name: file.name, hits };
  }
  // Loading the decoders takes longer than all of the above.
  if (unread.length) yield* (await import('./read-files.ts')).searchUnread(query, unread, options);
}
