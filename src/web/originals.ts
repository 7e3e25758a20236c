// The files that the page leafs through: an agent's stored originals, and attachments that are not sent yet.
import { LRUCache } from 'lru-cache';
import { FILE_LIMIT } from '../image/limits.ts';
import type { Source } from '../media/source.ts';
import type { ConversationsClient } from '../transport/client/conversations.ts';

const MINUTE_MS = 60_000;
/** A stored original may be forgotten at any time, and can be fetched again. An upload cannot. */
const KEPT_MS = { stored: MINUTE_MS, uploaded: 60 * MINUTE_MS };

/** In memory alone, so that nothing outlives the page's server. */
export class Originals {
  readonly #open = new LRUCache<string, Source>({
    maxSize: 2 * FILE_LIMIT.bytes,
    sizeCalculation: ({ byteLength }) => byteLength,
    ttlAutopurge: true,
    ttl: KEPT_MS.stored,
  });

  /** Gives its hash. Throws `Unshowable`. */
  async upload(bytes: Buffer): Promise<string> {
    const source = await sourceOf(bytes);
    this.#open.set(source.sha256, source, { ttl: KEPT_MS.uploaded });
    return source.sha256;
  }

  async get(sha256: string, conversations: ConversationsClient): Promise<Source> {
    const known = this.#open.get(sha256);
    if (known) return known;
    const source = await sourceOf(await conversations.picture(sha256), sha256);
    this.#open.set(sha256, source);
    return source;
  }

  clear(): void {
    this.#open.clear();
  }
}

async function sourceOf(bytes: Buffer, sha256?: string): Promise<Source> {
  return new (await import('../media/source.ts')).Source(bytes, { sha256 });
}
