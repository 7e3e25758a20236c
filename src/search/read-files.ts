// Reads files into the index, and searches them on the way.

// Loaded here, since a decoder that failed to load it would report its file as damaged.
import 'sharp';
import { inOrder } from '../base/in-order.ts';
import { isPrivateKey } from '../files/private-key.ts';
import type { WalkedFile } from '../files/walk.ts';
import { Unshowable } from '../image/unshowable.ts';
import { hasPictureName, isPicture, sniff } from '../media/file-type.ts';
import { TEXT } from '../media/kinds/text.ts';
import { holdsText, mergeLeftOut } from '../media/left-out.ts';
import { describeOmissions, type Omission } from '../media/omissions.ts';
import { contentOf, inMemory, readHead } from '../media/read.ts';
import { Source } from '../media/source.ts';
import { describeFaults, type FileOptions, isNearlyWhole, publicLines, readChosen } from '../text/file-text.ts';
import type { PageResult } from '../text/page-results.ts';
import type { PageLines } from '../text/result.ts';
import type { ReadOptions } from '../text/text-page.ts';
import { addFile, type Gaps, indexedDocument, mayUseIndex } from './file-index.ts';
import { IndexWriter } from './index-writer.ts';
import { firstAppearances, type Hit, hitsIn } from './match.ts';
import { type IndexedPage, pageById, pageIdsOf } from './page-index.ts';
import { entryOf } from './page-text.ts';
import { termSplitter } from './terms.ts';
import type { Searched, SearchOptions } from './types.ts';

const TEXT_NAME = /\.(txt|md|csv|tsv|json)$/i;
const MAX_INDEXED_TEXT_BYTES = 2 ** 20;

/** Without `read` and `fault`, the file is of a kind that is not searched. */
export interface FileResult<Read> {
  file: WalkedFile;
  read?: Read;
  fault?: string;
}

export interface Indexing extends Gaps {
  /** All of it is in the index, or was given to the writer. */
  isSettled: boolean;
  /** Some of it needed a password, so nothing that comes of its text may be stored. */
  isProtected?: boolean;
}

export async function* searchUnread(
  query: string,
  files: WalkedFile[],
  held: Set<string>,
  options: SearchOptions,
): AsyncGenerator<Searched & { name: string }> {
  using writer = new IndexWriter();
  const results = readFiles(files, held, options, (source, reading) => searchWith(writer, query, source, reading));
  for await (const { file, read, fault } of results) {
    const result: Searched = read ?? { hits: [], ...(fault ? { fault } : { isPassedOver: true }) };
    if (result.hits.length || result.fault || result.isPassedOver) yield { name: file.name, ...result };
  }
}

/** Opens each file, notes it in the index and its hash in `held`, and gives what `use` makes of it. */
export async function* readFiles<Read>(
  files: WalkedFile[],
  held: Set<string>,
  options: SearchOptions,
  use: (source: Source, options: FileOptions) => Promise<Read>,
): AsyncGenerator<FileResult<Read>> {
  const { signal, onProgress } = options;
  // The bar counts files here, so only a download may draw another.
  const told = new Set<string>();
  const onDownload: ReadOptions['onProgress'] = (it) => {
    if (it.type === 'notice' ? !told.has(it.text) : it.unit === 'bytes') onProgress?.(it);
    if (it.type === 'notice') told.add(it.text);
  };
  const read = async (file: WalkedFile): Promise<FileResult<Read>> => {
    signal.throwIfAborted();
    try {
      const source = await sourceOf(file, options);
      // Before it is read, so that a search that is stopped leaves no text that nothing leads to.
      if (source) options.onRead?.(source.sha256);
      if (source) held.add(source.sha256);
      addFile(file, source?.sha256 ?? null);
      return { file, read: source && (await use(source, { ...options, onProgress: onDownload })) };
    } catch (error) {
      if (error instanceof Unshowable) return { file, fault: error.message };
      throw error;
    }
  };

  let done = 0;
  for await (const result of inOrder(files, read, 1)) {
    yield result;
    onProgress?.({ type: 'progress', label: 'Reading files', done: ++done, total: files.length, unit: 'items' });
  }
}

/** Nothing for a file in a folder that is of no kind that we read. Nor for a private key, which must not be indexed. */
async function sourceOf(
  { path, isGiven }: WalkedFile,
  { open, signal, passwords }: SearchOptions,
): Promise<Source | undefined> {
  const isMeant = isGiven || hasPictureName(path);
  const head = isMeant ? undefined : await readHead(await open(path));
  // A text file in another encoding is named, with the cause.
  const isText = TEXT_NAME.test(path) && Boolean(head?.length);
  if (head && !isText && !isPicture(sniff(head)) && (!head.length || head.includes(0))) return undefined;
  try {
    const content = await contentOf(await open(path));
    const source = await Source.of(content, { passwords }, signal);
    source.checkName(path);
    return source.type === TEXT && isPrivateKey(path, await inMemory(content)) ? undefined : source;
  } catch (error) {
    if (!isMeant && !isText && error instanceof Unshowable && error.reason === 'not-an-image') return undefined;
    throw error;
  }
}

/** Throws `Unshowable`. */
export async function searchSource(query: string, source: Source, options: FileOptions): Promise<Searched> {
  using writer = new IndexWriter();
  return await searchWith(writer, query, source, options);
}

async function searchWith(writer: IndexWriter, query: string, source: Source, options: FileOptions): Promise<Searched> {
  const hits: Hit[] = [];
  let isReadInPart = false;
  const { fault } = await indexSource(source, writer, options, (page) => {
    isReadInPart ||= page.lines.length > 0;
    for (const hit of hitsIn(page, query)) hits.push(hit);
  });
  return { hits: firstAppearances(hits), fault, isReadInPart };
}

/** Gives each page to `onPage`. Throws `Unshowable`. The index holds only whole files, so a selection is read anew. */
export async function indexSource(
  source: Source,
  writer: IndexWriter,
  options: FileOptions,
  onPage: (page: IndexedPage) => void,
): Promise<Indexing> {
  const { sha256 } = source;
  // A long log would push everything else out of the index, and is searched as quickly without it.
  const isLongText = source.type === TEXT && source.byteLength > MAX_INDEXED_TEXT_BYTES;
  const isForIndex = mayUseIndex() && !options.pages && !options.region && !options.at && !isLongText;
  const gaps = isForIndex ? indexedDocument(sha256) : undefined;
  const known = gaps && pageIdsOf(sha256).map(pageById);
  if (known?.every((page) => page !== undefined)) {
    for (const page of known) onPage(page);
    return { ...gaps, isSettled: true };
  }

  const termsOf = termSplitter();
  const failed: PageResult[] = [];
  const unsearched: Omission[] = [];
  let by: PageLines['by'] = 'file';
  let pages = 0;
  let isProtected = false;
  for await (const result of readChosen(source, options)) {
    pages++;
    const { page, fault, isLasting } = result;
    if (fault) failed.push(result);
    isProtected ||= Boolean(page?.isProtected);
    unsearched.push(...(page?.omissions ?? []).filter(holdsText));
    // A page of which nothing is legible is still a picture that can be shown or described.
    if (!page && !isLasting) continue;
    if (page && page.by !== 'file' && by !== 'tesseract') by = page.by;
    const read: IndexedPage = page
      ? { inner: page.inner, page: page.page, at: page.at, isDrawn: page.width > 0, lines: publicLines(page) }
      : { inner: result.inner, page: result.number, isDrawn: source.isDocument || !(await source.video()), lines: [] };
    onPage(read);
    // A page that is left out keeps its document from counting as read.
    const isLeftOut = (fault && !isLasting) || page?.hasUnreadStamps || page?.isProtected;
    if (isForIndex && !isLeftOut) writer.addPage(entryOf(read, sha256, pages, termsOf));
  }
  const lost = failed.filter((result) => !isNearlyWhole(result));
  const faults = [describeFaults(source, failed) ?? [], describeOmissions(mergeLeftOut(unsearched), 'terminal')].flat();
  const found = { fault: faults.join(' ') || undefined, loss: describeFaults(source, lost) };
  const isSettled = isForIndex && failed.every(({ isLasting }) => isLasting);
  if (isSettled) writer.addDocument({ sha256, pages, by, ...found });
  return { ...found, isProtected, isSettled };
}
