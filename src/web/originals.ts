// The files that the page leafs through: an agent's stored originals, and attachments that are not sent yet.

import { LRUCache } from 'lru-cache';
import { FILE_LIMIT } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import { MAX_PASSWORDS, type Passwords } from '../media/locked.ts';
import { describeOmissions } from '../media/omissions.ts';
import type { Source } from '../media/source.ts';
import type { ConversationsClient } from '../transport/client/conversations.ts';
import type { AttachedFiles, InnerFile } from './api.ts';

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

  /** Those that were typed on the page, so that it can draw the originals that they open. */
  #passwords: Passwords = [];

  /** Gives its hash. Throws `Unshowable`. */
  async upload(bytes: Buffer): Promise<string> {
    const source = await this.#sourceOf(bytes);
    this.#open.set(source.sha256, source, { ttl: KEPT_MS.uploaded });
    return source.sha256;
  }

  async get(sha256: string, conversations: ConversationsClient): Promise<Source> {
    const known = this.#open.get(sha256);
    if (known) return known;
    const source = await this.#sourceOf(await conversations.picture(sha256), sha256);
    this.#open.set(sha256, source);
    return source;
  }

  /** The files that are attached to an upload, as `--each` takes them. Throws `Unshowable`. */
  async attachedTo(sha256: string): Promise<AttachedFiles> {
    const { attachedFiles } = await import('../media/children.ts');
    const source = this.#uploaded(sha256);
    const paths: string[] = [];
    for await (const { inner, hasAttached } of attachedFiles(source)) if (!hasAttached) paths.push(inner);
    const omissions = paths.length ? [...(await source.omissions()), ...(await source.contents(1)).omissions] : [];
    return { paths, leftOut: describeOmissions(omissions, 'page').join(' ') };
  }

  /** Throws `Unshowable`. */
  async readInner({ sha256, path }: InnerFile): Promise<Buffer> {
    return (await import('../media/children.ts')).bytesAt(this.#uploaded(sha256), path);
  }

  unlock(password: string): void {
    this.#passwords = [...new Set([password, ...this.#passwords])].slice(0, MAX_PASSWORDS);
    // An open file keeps the passwords that it was opened with.
    for (const [sha256, { type }] of [...this.#open]) if (!type.hasAttachments) this.#open.delete(sha256);
  }

  clear(): void {
    this.#open.clear();
    this.#passwords = [];
  }

  #uploaded(sha256: string): Source {
    const source = this.#open.get(sha256);
    if (!source) throw new Unshowable('not-found', 'The page no longer has the file that it is in. Add that again.');
    return source;
  }

  async #sourceOf(bytes: Buffer, sha256?: string): Promise<Source> {
    return (await import('../media/source.ts')).Source.of(bytes, { sha256, passwords: this.#passwords });
  }
}
