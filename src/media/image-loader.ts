// The one door through which pictures enter, and the source of their fitted bytes afterwards.

import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import { Limiter } from '../base/limiter.ts';
import { versionOf } from '../files/identity.ts';
import { FILE_LIMIT, type FitLimits } from '../image/limits.ts';
import { checkHasNoPixels } from '../image/unshowable.ts';
import { DiskFile } from './disk-file.ts';
import type { Fit } from './fit.ts';
import { fitView } from './fit-view.ts';
import { Locked, type Passwords } from './locked.ts';
import { activeMasker, alreadyMasked, type Masker } from './masker.ts';
import { type ImageRef, type Origin, type Picture, type View, withholdFor } from './picture.ts';
import { checkMaskable } from './provenance.ts';
import { contentOf, type FileContent, inMemory, type OpenedFile } from './read.ts';
import type { ImageFacts } from './receipt.ts';
import { hash, Source } from './source.ts';
import { MemoryStore, type Store } from './store.ts';
import type { Control } from './video/video.ts';

/** Room for the pictures of two full requests. Fitting is deterministic, so a miss costs only time. */
const CACHE_BYTES = 40 * 2 ** 20;
const CACHE_ENTRIES = 1024;
/** With twice the file's size, an estimate of what decoding takes. It makes a large file a heavy job. */
const DECODER_BYTES = 16 * 2 ** 20;
const LARGE_FILE_BYTES = 8 * 2 ** 20;

/** Bytes, or a way to get them that may throw `Unshowable`. */
export type Bytes = Buffer | (() => Promise<Buffer>);

/** What can be opened. A function is called when its turn comes, and a file that it gives is closed after use. */
export type Input = Buffer | Source | (() => Promise<FileContent | Source | OpenedFile>);

type Stored = Pick<ImageRef, 'sha256' | 'provenance' | 'isProtected'>;

interface Admitted {
  picture: Picture;
  undrawn?: Source;
}

/** What the turns of one agent share. */
export class FitCache {
  readonly limiter = new Limiter(Math.max(2, availableParallelism()));
  readonly fits = new LRUCache<string, Fit>({
    max: CACHE_ENTRIES,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ images }) => images.reduce((size, { base64 }) => size + base64.length, 1),
  });
  /** What was sent or shown of files with a password, by its hash. The store never gets it. */
  readonly protectedImages = new LRUCache<string, Buffer>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ length }) => length,
  });
}

/** Lasts for one turn. */
export class ImageLoader {
  readonly store: Store;
  readonly passwords: Passwords;
  readonly #fitCache: FitCache;
  /** The documents and videos that are open, by hash. Other pictures are seldom opened twice, so they are not held. */
  readonly #documents = new LRUCache<string, Source>({
    maxSize: FILE_LIMIT.bytes,
    sizeCalculation: ({ heldBytes }) => heldBytes,
  });
  /** The hash of each version of a file that was opened. */
  readonly #hashes = new Map<string, Promise<string | undefined>>();

  constructor(store: Store, fitCache: FitCache = new FitCache(), passwords: Passwords = []) {
    this.store = store;
    this.passwords = passwords;
    this.#fitCache = fitCache;
  }

  /** For a single question, which stores nothing. */
  static inMemory(passwords?: Passwords): ImageLoader {
    return new ImageLoader(new MemoryStore(), new FitCache(), passwords);
  }

  /** A handle to admit many pages from, or to read their text. Throws `Unshowable`. */
  async open(input: Input, signal?: AbortSignal): Promise<Source> {
    const content = typeof input === 'function' ? await input() : input;
    if (content instanceof Source) return this.#held(content);
    if (Buffer.isBuffer(content) || content instanceof DiskFile)
      return this.#held(await Source.of(content, { passwords: this.passwords }, signal));
    return this.#openFile(content, signal);
  }

  /** A stored original, of any turn. Throws `Unshowable` when it has gone, or would have to be masked and cannot be. */
  async sourceOf({ sha256, provenance, isProtected }: Stored, signal?: AbortSignal): Promise<Source> {
    if (activeMasker()) checkMaskable(provenance);
    const drawing = isProtected && this.#fitCache.protectedImages.get(sha256);
    if (drawing) return new Source(drawing, { sha256, provenance, isFromProtected: true });
    const known = { sha256, provenance, passwords: this.passwords };
    return this.#documents.get(sha256) ?? this.#held(await Source.of(await this.store.get(sha256, signal), known));
  }

  /** Throws `Unshowable` when it has gone. */
  async bytesOf({ sha256 }: { sha256: string }): Promise<Buffer> {
    return this.#fitCache.protectedImages.get(sha256) ?? inMemory(await this.store.get(sha256));
  }

  /** Never throws for a bad picture. `limits` are those of the model that is about to get it. */
  admit(input: Input, origin: Origin, limits: FitLimits, asked: View = {}, control: Control = {}): Promise<Picture> {
    const admitted = this.#decode(input, control, (source) => this.#admitDrawn(source, origin, limits, asked, control));
    return admitted.catch((error: unknown) => withholdFor(origin, error));
  }

  /** The same, but it also takes a file that is read and not drawn, and gives that as `undrawn`. */
  admitAny(input: Input, origin: Origin, limits: FitLimits, asked: View, control: Control): Promise<Admitted> {
    const admitted = this.#decode(input, control, async (source): Promise<Admitted> => {
      source.checkName(origin.name);
      if (!(await source.has('contents')))
        return { picture: await this.#admitDrawn(source, origin, limits, asked, control) };
      checkHasNoPixels(asked);
      await source.checkPage(asked.page ?? 1);
      const original = { mimeType: source.type.mimeType, bytes: source.byteLength, width: 0, height: 0 };
      return { picture: this.#stored(source, origin, original, { page: asked.page }), undrawn: source };
    });
    return admitted.catch((error: unknown) => ({ picture: withholdFor(origin, error) }));
  }

  /** Throws `Unshowable` only when the stored original has gone, is locked again, or cannot be masked. */
  async fit(image: ImageRef, limits: FitLimits, control: Control = {}, masker?: Masker): Promise<Fit> {
    if (masker) checkMaskable(image.provenance);
    if (image.isProtected) await this.#checkUnlocked(image, control);
    const stored = (): Promise<Source> => this.sourceOf(image, control.signal);
    const masking = masker && image.provenance === 'masked-drawing' ? alreadyMasked(masker) : masker;
    const anew = (source: Source): Promise<Fit> =>
      fitView(source, image.view, limits, control, image.keyFrames, masking);
    // The frames of a view are always the same, unless a question has named some.
    const content = image.sha256 + (image.keyFrames?.added ? image.keyFrames.times.join() : '');
    return this.#fitOnce(masker ? `${content} masked` : content, image.view, limits, () =>
      this.#decode(stored, control, anew),
    );
  }

  /** Stores the very bytes that a model gets, for a person to see later. */
  keepSent({ isProtected }: ImageRef, sent: Fit | undefined): void {
    for (const { sha256, base64 } of sent?.images ?? []) {
      if (isProtected) this.#fitCache.protectedImages.set(sha256, Buffer.from(base64, 'base64'));
      else if (!this.store.has(sha256)) this.store.put(sha256, Buffer.from(base64, 'base64'));
    }
  }

  /** Moves bytes into the store, so that they take no memory while they wait to be admitted. Gives their hash. */
  spool(bytes: Buffer): string {
    const sha256 = hash(bytes);
    this.store.put(sha256, bytes);
    return sha256;
  }

  /** A function of its own, so that the closure holds these facts and nothing of its caller's. */
  stored({ sha256, provenance, isProtected }: Stored): Input {
    return () => this.sourceOf({ sha256, provenance, isProtected });
  }

  async #admitDrawn(
    source: Source,
    origin: Origin,
    limits: FitLimits,
    asked: View,
    control: Control,
  ): Promise<ImageRef> {
    // First, since the cache of fits may hold pages that another caller has unlocked.
    const isProtected = await source.isProtected();
    const { original, view, keyFrames } = await this.#fitOnce(source.sha256, asked, limits, () =>
      fitView(source, asked, limits, control),
    );
    const image = this.#stored(source, origin, original, { ...asked, region: view.region, at: view.at });
    return { ...image, keyFrames, ...(isProtected && { isProtected }) };
  }

  async #checkUnlocked(image: ImageRef, { signal }: Control): Promise<void> {
    await (await this.sourceOf(image, signal)).isProtected().catch((error: unknown) => {
      throw error instanceof Locked ? new Locked('again') : error;
    });
  }

  #stored(file: Source, { source, name }: Origin, original: ImageFacts, view: View): ImageRef {
    const { sha256, provenance } = file;
    if (file.unstorable) this.#fitCache.protectedImages.set(sha256, file.unstorable);
    else file.saveTo(this.store);
    return { id: idOf(sha256, view), source, name, sha256, original, provenance, view } as ImageRef;
  }

  /** Opens `input`, and runs `work` once there is memory for a file of that size. */
  #decode<Result>(input: Input, { signal }: Control, work: (source: Source) => Promise<Result>): Promise<Result> {
    const { limiter } = this.#fitCache;
    return limiter.pace(async () => {
      const source = await this.open(input, signal);
      // A large file that the store has is read again later, so that it takes no memory while it waits.
      const isReread = source.byteLength > LARGE_FILE_BYTES && !source.isDocument && this.store.has(source.sha256);
      const waiting = isReread ? this.stored({ sha256: source.sha256, provenance: source.provenance }) : source;
      const bytes = DECODER_BYTES + 2 * source.byteLength;
      return limiter.reserve(bytes, async () => work(await this.open(waiting, signal)), signal);
    });
  }

  /** A document that has not changed since it was opened, or while it is being opened, is not read again. */
  async #openFile(file: OpenedFile, signal?: AbortSignal): Promise<Source> {
    try {
      const version = `${file.path} ${versionOf(await file.stat())}`;
      const earlier = this.#hashes.get(version);
      const opening = (async () =>
        this.#documents.get((await earlier) ?? '') ?? this.open(() => contentOf(file), signal))();
      this.#hashes.set(
        version,
        opening.then(
          ({ sha256 }) => sha256,
          () => undefined,
        ),
      );
      return await opening;
    } finally {
      await file.close();
    }
  }

  #held(source: Source): Source {
    // A file inside another must keep its own place, which counts towards the limits.
    if ((!source.isDocument && !source.type.diskLimit) || source.isInnerContainer) return source;
    const held = this.#documents.get(source.sha256) ?? source;
    this.#documents.set(held.sha256, held);
    return held;
  }

  async #fitOnce(content: string, view: View, limits: FitLimits, make: () => Promise<Fit>): Promise<Fit> {
    const { fits } = this.#fitCache;
    const result = fits.get(keyOf(content, view, limits)) ?? (await make());
    // By the view that it shows, since that is what an `ImageRef` asks for later.
    fits.set(keyOf(content, result.view, limits), result);
    return result;
  }
}

export function idOf(sha256: string, view: View): string {
  return `img_${hash(sha256 + viewKey(view)).slice(0, 8)}`;
}

function keyOf(content: string, view: View, limits: FitLimits): string {
  const { types, maxEdge, maxBytes, maxTiles, maxFrames, coverAll, untiled } = limits;
  return [content, viewKey(view), types, maxEdge, maxBytes, maxTiles, maxFrames, coverAll, untiled].join();
}

function viewKey({ page = 1, region, at }: View): string {
  return [page, region?.x, region?.y, region?.width, region?.height, ...(at ?? [])].join();
}
