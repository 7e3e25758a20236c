// The files under some paths, brought up to date in the index, so that their pages can be ranked for a question.
import { basename } from 'node:path';
import { MurError } from '../base/errors.ts';
import { innerPath } from '../files/inner-path.ts';
import type { Walk, WalkedFile } from '../files/walk.ts';
import { unreadable } from '../media/read.ts';
import { textCache } from '../text/cache.ts';
import type { TextLine } from '../text/result.ts';
import { indexedDocument, indexedFiles, removeFiles } from './file-index.ts';
import { IndexWriter, PAGES_A_WRITE } from './index-writer.ts';
import { Meaning } from './meaning.ts';
import {
  addPages,
  candidatePages,
  hasMoreLetters,
  hasScene,
  type IndexedPage,
  type PageKey,
  pageById,
  pageIdsOf,
  pagesWithTerms,
  SCENE,
  type Scope,
} from './page-index.ts';
import { entryOf, textOfPage } from './page-text.ts';
import { type PlainPage, type Ranked, type RankOptions, rankPages, rankPassages } from './ranking.ts';
import type { FileResult, Indexing } from './read-files.ts';
import type { SkippedFile } from './result.ts';
import { shareOfTerms, termSplitter } from './terms.ts';
import type { SearchOptions } from './types.ts';

export interface FoundPage extends PlainPage, Omit<IndexedPage, 'inner'> {
  isProtected?: boolean;
  /** As the user would write it, and as it is opened. Both may lead into a file. */
  file: string;
  path: string;
  /** Of the file on disk. */
  sha256: string;
}

export interface CollectionOptions extends SearchOptions {
  /** Puts a picture into words, or gives nothing for a file that is none. With it, descriptions are searched too. */
  describe?(file: WalkedFile): Promise<string | undefined>;
}

/** What a model was given of some files. */
export interface Search {
  collection: Collection;
  pages: FoundPage[];
}

export interface Ranking {
  /** Those that bear on the question, best first. */
  pages: (FoundPage & Ranked)[];
  /** Why words alone ranked them. */
  whyNoMeaning?: string;
}

interface ReadFile extends Indexing {
  sha256: string;
  pages: IndexedPage[];
}

/** This many of the best by words, and as many by meaning, are read and ranked together. */
const CANDIDATES = 100;
/** With them come the first pages of this many files whose names fit. */
const NAMED_CANDIDATES = 20;
/** Past this, the pages that are not in the index are cut down to the best by words. */
const MAX_LOOSE_CHARACTERS = 16 * 2 ** 20;
export const NOT_SEARCHED = 'Files of its kind are not searched.';

export class Collection {
  /** How many files were read, whole or in part. */
  files = 0;
  readonly skipped: SkippedFile[] = [];
  readonly #question: string;
  readonly #options: CollectionOptions;
  readonly #roots: string[];
  /** By hash. Of several copies, the first stands for all. */
  readonly #indexed = new Map<string, WalkedFile>();
  /** The pages of the files that the index does not hold whole. */
  #loose: FoundPage[] = [];
  #looseCharacters = 0;
  #hasDroppedPages = false;
  /** The hashes of the files that this search has opened. */
  readonly #opened = new Set<string>();

  private constructor(question: string, roots: string[], options: CollectionOptions) {
    this.#roots = roots;
    this.#question = question;
    this.#options = options;
  }

  /** Reads only the files that are new or have changed. */
  static async open(question: string, walk: Walk, options: CollectionOptions): Promise<Collection> {
    const collection = new Collection(question, walk.roots, options);
    await collection.#holding(() => collection.#update(walk));
    return collection;
  }

  /** Far quicker than `firstPages`, but it may miss a small excess. */
  isLargerThan(maxBytes: number): boolean {
    let room = maxBytes;
    for (const { name } of this.#indexed.values()) {
      room -= name.length;
      if (room < 0) return true;
    }
    return hasMoreLetters([...this.#indexed.keys()], room);
  }

  /** The pages in the order of their files, until their text passes `maxBytes`. */
  firstPages(maxBytes: number): { pages: FoundPage[]; isWhole: boolean } {
    const pages: FoundPage[] = [];
    let room = maxBytes;
    for (const page of this.#pages()) {
      pages.push(page);
      room -= Buffer.byteLength(page.text + page.file);
      if (room < 0) return { pages, isWhole: false };
    }
    return { pages, isWhole: !this.#hasDroppedPages };
  }

  rank(limit: number, options?: RankOptions): Promise<Ranking> {
    const scope: Scope = { hashes: this.#indexed, hasScenes: Boolean(this.#options.describe) };
    const most = Math.max(CANDIDATES, limit);
    const byWords = [...pagesWithTerms(termSplitter()(this.#question), scope, most), ...this.#namedPages()];
    const ranked = (pages: FoundPage[]): Ranking['pages'] =>
      rankPages(pages, this.#question, options)
        .filter(({ score }) => score > 0)
        .slice(0, limit);
    return this.#holding(async () => {
      try {
        const meaning = await Meaning.of(this.#question, this.#options);
        const byMeaning = await meaning.nearestPages([...this.#indexed.keys()], scope, most);
        return { pages: ranked(await meaning.withSimilarities(this.#withLoose([...byWords, ...byMeaning]))) };
      } catch (error) {
        if (!(error instanceof MurError) || this.#options.signal.aborted) throw error;
        return { pages: ranked(this.#withLoose(byWords)), whyNoMeaning: error.problem };
      }
    });
  }

  /** Pages that may hold these very words, of the files that `isWanted` picks by their paths. */
  pagesWith(words: string, isWanted: (path: string) => boolean): FoundPage[] {
    const keys = [...(candidatePages(words) ?? [])].flatMap(([sha256, ids]) => {
      const file = this.#indexed.get(sha256);
      return file && isWanted(file.path) ? ids.map((id) => ({ id, sha256 })) : [];
    });
    return this.#withLoose(keys.slice(0, CANDIDATES)).filter(({ path }) => isWanted(path));
  }

  #namedPages(): PageKey[] {
    const shareIn = shareOfTerms(this.#question);
    const named: { sha256: string; share: number }[] = [];
    this.#indexed.forEach(({ path }, sha256) => {
      const share = shareIn(this.#titleOf(path));
      if (share) named.push({ sha256, share });
    });
    return named
      .sort((a, b) => b.share - a.share)
      .slice(0, NAMED_CANDIDATES)
      .flatMap(({ sha256 }) =>
        pageIdsOf(sha256)
          .slice(0, 1)
          .map((id) => ({ id, sha256 })),
      );
  }

  /** Its path within the searched folder, whose own name tells no file from another. */
  #titleOf(path: string): string {
    const root = this.#roots.find((it) => path.startsWith(it));
    return (root ? path.slice(root.length) : basename(path)).replace(/\.\w+$/, '');
  }

  async #holding<Result>(work: () => Promise<Result>): Promise<Result> {
    const release = textCache.hold(this.#indexed, this.#opened);
    try {
      return await work();
    } finally {
      release();
      textCache.tellNotice(this.#options.onProgress);
    }
  }

  async #update(walk: Walk): Promise<void> {
    for (const { name, error } of walk.unreadable) this.skipped.push({ file: name, reason: unreadable(error).message });
    const { hashes, gone } = indexedFiles(walk, 'loss');
    const unread: WalkedFile[] = [];
    walk.files.forEach((file, place) => {
      const sha256 = hashes[place];
      if (sha256) this.#addIndexed(sha256, file);
      else if (sha256 === null && !file.isGiven) this.skipped.push({ file: file.name, reason: NOT_SEARCHED });
      else unread.push(file);
    });
    try {
      if (unread.length) await this.#read(unread);
    } finally {
      // At the end, when a file that was only renamed is known under its new name.
      removeFiles(gone);
    }
    await this.#describePictures();
  }

  #addIndexed(sha256: string, file: WalkedFile): void {
    this.files++;
    if (!this.#indexed.has(sha256)) this.#indexed.set(sha256, file);
  }

  async #read(files: WalkedFile[]): Promise<void> {
    const { readFiles, indexSource } = await import('./read-files.ts');
    using writer = new IndexWriter();
    const results = readFiles(files, this.#opened, this.#options, async (source, options): Promise<ReadFile> => {
      const pages: IndexedPage[] = [];
      const indexing = await indexSource(source, writer, options, (page) => pages.push(page));
      return { ...indexing, sha256: source.sha256, pages };
    });
    // Only after the write is it known whether the index had room for a file.
    const waiting: FileResult<ReadFile>[] = [];
    let pages = 0;
    const settle = (): void => {
      writer.flush();
      for (const result of waiting.splice(0)) this.#addRead(result);
      pages = 0;
    };
    for await (const result of results) {
      waiting.push(result);
      pages += result.read?.pages.length ?? 0;
      if (pages >= PAGES_A_WRITE) settle();
    }
    settle();
  }

  #addRead({ file, read, fault = read?.loss }: FileResult<ReadFile>): void {
    if (fault || !read) this.skipped.push({ file: file.name, reason: fault ?? NOT_SEARCHED });
    if (read?.isSettled && indexedDocument(read.sha256)) this.#addIndexed(read.sha256, file);
    else if (read?.pages.length) {
      this.files++;
      this.#addLoose(
        read.pages.map((page) => ({ ...this.#found(page, file, read.sha256), isProtected: read.isProtected })),
      );
    }
  }

  #addLoose(pages: FoundPage[]): void {
    for (const page of pages) {
      this.#loose.push(page);
      this.#looseCharacters += page.text.length;
    }
    if (this.#looseCharacters <= MAX_LOOSE_CHARACTERS) return;
    this.#loose = rankPages(this.#loose, this.#question).slice(0, CANDIDATES);
    this.#looseCharacters = 0;
    this.#hasDroppedPages = true;
  }

  async #describePictures(): Promise<void> {
    const { describe, onProgress } = this.#options;
    if (!describe) return;
    const files = [...this.#indexed].filter(([sha256]) => !hasScene(sha256));
    for (const [i, [sha256, file]] of files.entries()) {
      const text = await describe(file);
      if (!text) continue;
      addPages([entryOf({ page: 1, isDrawn: true, lines: [{ text }] }, sha256, SCENE)]);
      onProgress?.({ type: 'progress', label: 'Describing pictures', done: i + 1, total: files.length, unit: 'items' });
    }
  }

  *#pages(): Generator<FoundPage> {
    for (const sha256 of this.#indexed.keys()) {
      for (const id of pageIdsOf(sha256)) yield* this.#load({ id, sha256 });
    }
    yield* this.#loose;
  }

  #withLoose(keys: PageKey[]): FoundPage[] {
    const distinct = new Map(keys.map((key) => [key.id, key]));
    return [...[...distinct.values()].flatMap((key) => this.#load(key)), ...this.#loose];
  }

  #load({ id, sha256 }: PageKey): FoundPage[] {
    const [page, file] = [pageById(id), this.#indexed.get(sha256)];
    return page && file ? [this.#found(page, file, sha256)] : [];
  }

  #found({ inner, ...page }: IndexedPage, { name, path }: WalkedFile, sha256: string): FoundPage {
    const within = (outer: string): string => (inner ? innerPath(outer, inner) : outer);
    const title = this.#titleOf(within(path));
    return { ...page, file: within(name), path: within(path), title, sha256, text: textOfPage(page) };
  }
}

/** The passage of a page that bears most on the question, and the line of it that has most of the question's words. */
export function bestPassage(page: FoundPage, question: string): { text: string; line: TextLine } {
  const text = rankPassages([page], question)[0]?.text ?? '';
  const lines = text.split('\n').map((line, i) => ({ page: i, text: line }));
  const [best = { text: '', score: 0 }] = rankPages(lines, question);
  // Where no word matches, it is the passage as a whole that is near in meaning.
  if (!best.score) return { text, line: { text: text.replace(/\s+/g, ' ') } };
  return { text, line: { text: best.text, box: page.lines.find((line) => line.text === best.text)?.box } };
}
