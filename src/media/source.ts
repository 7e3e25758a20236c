import { createHash } from 'node:crypto';
import { count } from '../base/format.ts';
import { OutOfRange } from '../image/unshowable.ts';
import { whyUndecodable } from './decoders/failures.ts';
import type { Page, Pages } from './decoders/page.ts';
import { DiskFile, type FileContent } from './disk-file.ts';
import { kindOf, sizeLimitOf, sniff } from './file-type.ts';
import type { FileType, Media } from './media.ts';
import { whyNotAPicture } from './other-types.ts';
import type { EmbeddedText } from './page-text.ts';
import type { Store } from './store.ts';
import type { Video } from './video/video.ts';

/**
 * A file of any kind, hashed once and opened at most once. It checks page numbers for its `Media`, and turns
 * whatever that throws into `Unshowable`.
 */
export class Source {
  readonly sha256: string;
  readonly type: FileType;
  readonly byteLength: number;
  readonly #content: FileContent;
  readonly #open: () => Promise<Media>;
  #media?: Promise<Media>;
  #video?: Promise<Video | undefined>;

  /** Give `sha256` when it is known already. */
  constructor(bytes: Buffer, sha256?: string);
  constructor(content: FileContent, sha256: string);
  constructor(content: FileContent, sha256?: string) {
    const [head, byteLength] = content instanceof DiskFile ? [content.head, content.bytes] : [content, content.length];
    const type = sniff(head);
    const [kind, limit] = [kindOf(type), sizeLimitOf(type)];
    if (byteLength > limit.bytes) throw limit.error;
    if (!type || !kind) throw whyNotAPicture(head, type);
    this.sha256 = sha256 ?? hash(head);
    this.type = type;
    this.byteLength = byteLength;
    this.#content = content;
    this.#open = () => kind.open({ type, sha256: this.sha256, bytes: head, content });
  }

  static async of(content: FileContent, signal?: AbortSignal): Promise<Source> {
    return content instanceof DiskFile ? new Source(content, await content.sha256(signal)) : new Source(content);
  }

  /** How much memory holding it takes. */
  get heldBytes(): number {
    return this.#content instanceof DiskFile ? this.#content.head.length : this.byteLength;
  }

  has(ability: keyof Media): Promise<boolean> {
    return this.#use((media) => media[ability] !== undefined);
  }

  video(signal?: AbortSignal): Promise<Video | undefined> {
    this.#video ??= this.#use((media) => media.video?.(signal));
    return this.#video;
  }

  get isDocument(): boolean {
    return this.type.isDocument ?? false;
  }

  /** How many pages or frames it has. */
  pageCount(): Promise<number> {
    return this.#use((media) => pagesOf(media).count);
  }

  /** `number` counts from 1. */
  page(number: number): Promise<Page> {
    return this.#use((media) => pagesOf(media).page(within(media, number)));
  }

  text(number: number): Promise<EmbeddedText | undefined> {
    return this.#use((media) => media.text?.(within(media, number)));
  }

  saveTo(store: Store): void {
    store.put(this.sha256, this.#content);
  }

  async #use<Result>(read: (media: Media) => Result | Promise<Result>): Promise<Result> {
    try {
      this.#media ??= this.#open();
      return await read(await this.#media);
    } catch (error) {
      throw whyUndecodable(error, this.type);
    }
  }
}

export function hash(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex');
}

function pagesOf({ pages }: Media): Pages {
  if (pages) return pages;
  throw new OutOfRange('page', 'This is a video, which has moments and no pages.');
}

function within(media: Media, number: number): number {
  const pages = pagesOf(media).count;
  if (number <= pages) return number;
  throw new OutOfRange('page', `There is no page ${number}. The file has ${count(pages, 'page')}.`);
}
