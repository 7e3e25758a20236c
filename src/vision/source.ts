import { createHash } from 'node:crypto';
import { count } from '../base/format.ts';
import { whyNotAPicture, whyUndecodable } from './decoders/failures.ts';
import { decoderFor } from './decoders/index.ts';
import type { Document, Page } from './decoders/page.ts';
import { DiskFile } from './disk-file.ts';
import { type FileType, sniff } from './file-type.ts';
import { FILE_LIMIT, VIDEO_LIMIT } from './limits.ts';
import type { PageText } from './page-text.ts';
import { OutOfRange } from './picture.ts';
import type { Content } from './read.ts';
import type { Store } from './store.ts';
import type { Video } from './video/video.ts';

const NO_PAGES = new OutOfRange('page', 'This is a video, which has moments and no pages.');

/**
 * A file of a type that we can open. It is hashed once and parsed at most once, however many of its pages are used.
 * Its bytes stay inside, so callers do not depend on their being in memory. Everything here throws `Unshowable`.
 */
export class Source {
  readonly sha256: string;
  readonly type: FileType;
  readonly byteLength: number;
  readonly #content: Content;
  #document?: Promise<Document>;
  #video?: Promise<Video | undefined>;

  /** Give `sha256` when it is known already. */
  constructor(bytes: Buffer, sha256?: string);
  constructor(content: Content, sha256: string);
  constructor(content: Content, sha256?: string) {
    const [head, byteLength] = content instanceof DiskFile ? [content.head, content.bytes] : [content, content.length];
    const type = sniff(head);
    const limit = type?.demuxer ? VIDEO_LIMIT : FILE_LIMIT;
    if (byteLength > limit.bytes) throw limit.error;
    if (!type?.format && !type?.demuxer) throw whyNotAPicture(head, type);
    this.sha256 = sha256 ?? hash(head);
    this.type = type;
    this.byteLength = byteLength;
    this.#content = content;
  }

  static async of(content: Content, signal?: AbortSignal): Promise<Source> {
    return content instanceof DiskFile ? new Source(content, await content.sha256(signal)) : new Source(content);
  }

  /** How much memory holding it takes. */
  get heldBytes(): number {
    return this.#content instanceof DiskFile ? this.#content.head.length : this.byteLength;
  }

  /** A video has no pages, only `video()`. An animation has both. */
  get isVideo(): boolean {
    return this.type.demuxer !== undefined;
  }

  /** `undefined` for a still picture, and for an animated PNG where there is no ffmpeg to play it. */
  video(signal?: AbortSignal): Promise<Video | undefined> {
    this.#video ??= this.#openVideo(signal).catch((error: unknown) => {
      throw whyUndecodable(error, this.type);
    });
    return this.#video;
  }

  /** Whether it is of a type that people page through. */
  get isDocument(): boolean {
    return this.type.format === 'pdf' || this.type.format === 'tiff';
  }

  /** How many pages or frames it has. */
  pageCount(): Promise<number> {
    return this.#use(({ pages }) => pages);
  }

  /** `number` counts from 1. */
  page(number: number): Promise<Page> {
    return this.#use((document) => document.page(within(document, number)));
  }

  /** The text that the file itself holds for a page. Only a PDF has one. */
  text(number: number): Promise<PageText | undefined> {
    return this.#use((document) => document.text?.(within(document, number)));
  }

  saveTo(store: Store): void {
    store.put(this.sha256, this.#content);
  }

  async #openVideo(signal?: AbortSignal): Promise<Video | undefined> {
    const { demuxer, format = '' } = this.type;
    const moves = demuxer || (['gif', 'webp', 'png'].includes(format) && (await this.pageCount()) > 1);
    if (!moves) return undefined;
    const { openVideo } = await import('./video/open.ts');
    return openVideo(this.#content, this.type, await this.#document, signal);
  }

  async #use<Result>(read: (document: Document) => Result | Promise<Result>): Promise<Result> {
    try {
      const { format } = this.type;
      if (!format || this.#content instanceof DiskFile) throw NO_PAGES;
      this.#document ??= decoderFor(format)(this.#content, this.sha256);
      return await read(await this.#document);
    } catch (error) {
      throw whyUndecodable(error, this.type);
    }
  }
}

export function hash(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex');
}

function within({ pages }: Document, number: number): number {
  if (number <= pages) return number;
  throw new OutOfRange('page', `There is no page ${number}. The file has ${count(pages, 'page')}.`);
}
