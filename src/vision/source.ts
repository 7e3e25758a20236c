import { createHash } from 'node:crypto';
import { count } from '../base/format.ts';
import { whyNotAPicture, whyUndecodable } from './decoders/failures.ts';
import { decoderFor } from './decoders/index.ts';
import type { Decoder, Document, Page } from './decoders/page.ts';
import { type FileType, sniff } from './file-type.ts';
import { FILE_LIMIT } from './limits.ts';
import type { PageText } from './page-text.ts';
import { OutOfRange } from './picture.ts';
import type { Store } from './store.ts';

/**
 * A file of a type that we can open. It is hashed once and parsed at most once, however many of its pages are used.
 * Its bytes stay inside, so callers do not depend on their being in memory. Everything here throws `Unshowable`.
 */
export class Source {
  readonly sha256: string;
  readonly type: FileType;
  readonly byteLength: number;
  readonly #bytes: Buffer;
  readonly #decoder: Decoder;
  #document?: Promise<Document>;

  /** Give `sha256` when it is known already. */
  constructor(bytes: Buffer, sha256?: string) {
    if (bytes.length > FILE_LIMIT.bytes) throw FILE_LIMIT.error;
    const type = sniff(bytes);
    if (!type?.format) throw whyNotAPicture(bytes, type);
    this.sha256 = sha256 ?? hash(bytes);
    this.type = type;
    this.byteLength = bytes.length;
    this.#bytes = bytes;
    this.#decoder = decoderFor(type.format);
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
    store.put(this.sha256, this.#bytes);
  }

  async #use<Result>(read: (document: Document) => Result | Promise<Result>): Promise<Result> {
    try {
      this.#document ??= this.#decoder(this.#bytes, this.sha256);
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
