import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { count } from '../base/format.ts';
import { OutOfRange, Unshowable } from '../image/unshowable.ts';
import type { Child, ContentsPage } from './contents.ts';
import { whyUndecodable } from './decoders/failures.ts';
import type { Page, Pages } from './decoders/page.ts';
import { DiskFile, type FileContent } from './disk-file.ts';
import { hasMediaName, kindOf, sizeLimitOf, sniff } from './file-type.ts';
import { TEXT } from './kinds/text.ts';
import type { Passwords } from './locked.ts';
import { activeMasker } from './masker.ts';
import type { FileType, Media } from './media.ts';
import { Nesting } from './nesting.ts';
import type { Omission } from './omissions.ts';
import { HTML, whyNotAPicture } from './other-types.ts';
import type { EmbeddedText } from './page-text.ts';
import type { Provenance } from './provenance.ts';
import type { Store } from './store.ts';
import type { Video } from './video/video.ts';

const nestings = new WeakMap<Buffer, Nesting>();

interface Known {
  sha256?: string;
  type?: FileType;
  nesting?: Nesting;
  /** The hash of the outermost file that it is in. */
  outermost?: string;
  /** For it, and for the files inside it. */
  passwords?: Passwords;
  /** It was drawn from a file with a password, and is as secret as that. */
  isFromProtected?: boolean;
  provenance?: Provenance;
}

/**
 * A file of any kind, hashed once and opened at most once. It checks page numbers for its `Media`, and turns
 * whatever that throws into `Unshowable`.
 */
export class Source {
  readonly sha256: string;
  readonly type: FileType;
  readonly byteLength: number;
  readonly provenance: Provenance;
  /** The bytes of a drawing of a file with a password, which only memory may hold. */
  readonly unstorable?: Buffer;
  readonly #content: FileContent;
  readonly #nesting: Nesting;
  readonly #outermost?: string;
  readonly #passwords: Passwords;
  readonly #open: () => Promise<Media>;
  #media?: Promise<Media>;
  #createdOn?: Promise<string | undefined>;
  #video?: Promise<Video | undefined>;

  /** For a picture that we drew. Throws `Unshowable`. */
  constructor(content: FileContent, known: Known = {}) {
    const [head, byteLength] = content instanceof DiskFile ? [content.head, content.bytes] : [content, content.length];
    const { type = sniff(head), nesting = nestings.get(head) ?? new Nesting(), passwords = [] } = known;
    const [kind, limit] = [kindOf(type), sizeLimitOf(type)];
    if (byteLength > limit.bytes) throw limit.error;
    if (!type || !kind) throw whyNotAPicture(head, type);
    this.sha256 = known.sha256 ?? hash(head);
    this.type = type;
    this.byteLength = byteLength;
    this.provenance = known.provenance ?? 'unmasked-drawing';
    this.unstorable = known.isFromProtected ? head : undefined;
    this.#content = content;
    this.#nesting = nesting;
    this.#outermost = known.outermost;
    this.#passwords = passwords;
    this.#open = () => kind.open({ type, sha256: this.sha256, bytes: head, content, nesting, passwords });
  }

  /** For a file that came to us, or from the store. Throws `Unshowable`. */
  static async of(content: FileContent, given: Known = {}, signal?: AbortSignal): Promise<Source> {
    const known: Known = { provenance: 'original', ...given };
    if (Buffer.isBuffer(content)) return new Source(content, { ...known, type: await typeOf(content) });
    return new Source(content, { ...known, sha256: known.sha256 ?? (await content.sha256(signal)) });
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

  /** Whether it took a password to open. Throws `Locked` when none of those given does. */
  async isProtected(): Promise<boolean> {
    if (this.unstorable) return true;
    return this.isDocument && this.#use((media) => media.isProtected ?? false);
  }

  /** What is read of a file inside another is cached under the outermost, so that it is deleted with that. */
  get cacheKey(): { sha256: string; inner?: string } {
    return this.#outermost ? { sha256: this.#outermost, inner: this.sha256 } : { sha256: this.sha256 };
  }

  get isInnerContainer(): boolean {
    return Boolean(this.#outermost) && kindOf(this.type)?.shownAs === 'contents';
  }

  async checkPage(number: number): Promise<void> {
    await this.#use((media) => within(media, number));
  }

  /** How many pages or frames it has. */
  pageCount(): Promise<number> {
    return this.#use(countOf);
  }

  /** `number` counts from 1. */
  async page(number: number): Promise<Page> {
    if (this.type === TEXT && Buffer.isBuffer(this.#content))
      throw whyNotAPicture(this.#content, sniff(this.#content) ?? TEXT);
    return this.#use((media) => pagesOf(media).page(within(media, number)));
  }

  text(number: number): Promise<EmbeddedText | undefined> {
    return this.#use((media) => media.text?.(within(media, number)));
  }

  createdOn(): Promise<string | undefined> {
    this.#createdOn ??= this.#use((media) => media.createdOn?.());
    return this.#createdOn;
  }

  /** Empty for a file that is drawn. */
  contents(number: number): Promise<ContentsPage> {
    return this.#use(async (media) => {
      const page = (await media.contents?.page(within(media, number))) ?? { blocks: [], omissions: [] };
      return { ...page, blocks: activeMasker()?.blocks(page.blocks) ?? page.blocks };
    });
  }

  /** What its contents leave out of the file as a whole. */
  omissions(): Promise<Omission[]> {
    return this.#use(({ contents }) => [...(contents?.omissions ?? [])]);
  }

  /** Opens a file among its contents, within the limits on depth and size. */
  async child({ name, read }: Child): Promise<Source> {
    const nesting = this.#nesting.child(name);
    return Source.of(await this.#use(read), { nesting, outermost: this.cacheKey.sha256, passwords: this.#passwords });
  }

  /** Whoever opens these bytes does so within the same limits. */
  async childBytes({ name, read }: Child): Promise<Buffer> {
    const nesting = this.#nesting.child(name);
    const bytes = await this.#use(read);
    nestings.set(bytes, nesting);
    return bytes;
  }

  /** Throws `Unshowable` for text under a name that promises something else, as a failed download leaves it. */
  checkName(name: string): void {
    if (this.type !== TEXT || !Buffer.isBuffer(this.#content)) return;
    const type = sniff(this.#content) ?? TEXT;
    if (hasMediaName(name) || (type === HTML && !/\.\w+$/.test(name))) throw whyNotAPicture(this.#content, type);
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

/** The type of a whole file. Its head does not tell a Word file from a ZIP, or text from other data. */
async function typeOf(bytes: Buffer): Promise<FileType | undefined> {
  const type = sniff(bytes);
  if ((!type || type === HTML) && bytes.length && !bytes.includes(0) && isUtf8(bytes)) return TEXT;
  return kindOf(type)?.refine?.(bytes) ?? type;
}

export function hash(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex');
}

function pagesOf({ pages, contents }: Media): Pages {
  if (pages) return pages;
  if (contents) throw new Unshowable('unsupported', 'Its pages are not drawn. Export it as a PDF, and give that.');
  throw new OutOfRange('page', 'This is a video, which has moments and no pages.');
}

function countOf(media: Media): number {
  return media.contents?.pageCount ?? pagesOf(media).count;
}

function within(media: Media, number: number): number {
  const pages = countOf(media);
  if (number <= pages) return number;
  throw new OutOfRange('page', `There is no page ${number}. The file has ${count(pages, 'page')}.`);
}
