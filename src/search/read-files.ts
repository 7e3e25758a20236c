// Reads files into the index, and searches them on the way.

import { inOrder } from '../base/in-order.ts';
import { isPrivateKey } from '../files/private-key.ts';
import type { WalkedFile } from '../files/walk.ts';
import { Unshowable } from '../image/unshowable.ts';
import { hasPictureName, isPicture, sniff } from '../media/file-type.ts';
import { TEXT } from '../media/kinds/text.ts';
import { contentOf, inMemory, readHead } from '../media/read.ts';
import { Source } from '../media/source.ts';
import { describeFaults, type FileOptions, publicLines, readChosen } from '../text/file-text.ts';
import type { PageResult } from '../text/page-results.ts';
import type { PageLines } from '../text/result.ts';
import type { ReadOptions } from '../text/text-page.ts';
import { addDocument, addFile, addPage, hasDocument, indexedHits, indexedPages } from './file-index.ts';
import { firstAppearances, type Hit, hitsIn } from './match.ts';
import type { Searched, SearchOptions } from './types.ts';

const MAX_INDEXED_TEXT_BYTES = 2 ** 20;

export async function* searchUnread(
  query: string,
  files: WalkedFile[],
  options: SearchOptions,
): AsyncGenerator<Searched & { name: string }> {
  const { signal, onProgress } = options;
  // The bar counts files here, so only a download may draw another.
  const told = new Set<string>();
  const onDownload: ReadOptions['onProgress'] = (it) => {
    if (it.type === 'notice' ? !told.has(it.text) : it.unit === 'bytes') onProgress?.(it);
    if (it.type === 'notice') told.add(it.text);
  };
  const read = async (file: WalkedFile): Promise<Searched & { name: string }> => {
    signal.throwIfAborted();
    try {
      return { name: file.name, ...(await searchFile(query, file, { ...options, onProgress: onDownload })) };
    } catch (error) {
      if (error instanceof Unshowable) return { name: file.name, hits: [], fault: error.message };
      throw error;
    }
  };

  let done = 0;
  for await (const result of inOrder(files, read, 1)) {
    if (result.hits.length || result.fault || result.isPassedOver) yield result;
    onProgress?.({ type: 'progress', label: 'Reading files', done: ++done, total: files.length, unit: 'items' });
  }
}

async function searchFile(query: string, file: WalkedFile, options: SearchOptions): Promise<Searched> {
  const source = await sourceOf(file, options);
  if (!source) {
    addFile(file, null);
    return { hits: [], isPassedOver: true };
  }
  // Before it is read, so that a search that is stopped leaves no text that nothing leads to.
  options.onRead?.(source.sha256);
  addFile(file, source.sha256);
  return searchSource(query, source, options);
}

/** Nothing for a file in a folder that is of no kind that we read, or is a private key. */
async function sourceOf({ path, isGiven }: WalkedFile, { open, signal }: SearchOptions): Promise<Source | undefined> {
  const isMeant = isGiven || hasPictureName(path);
  const head = isMeant ? undefined : await readHead(await open(path));
  if (head && !isPicture(sniff(head)) && (!head.length || head.includes(0))) return undefined;
  try {
    const content = await contentOf(await open(path));
    const source = await Source.of(content, {}, signal);
    source.checkName(path);
    return !isGiven && source.type === TEXT && isPrivateKey(path, await inMemory(content)) ? undefined : source;
  } catch (error) {
    if (!isMeant && error instanceof Unshowable && error.reason === 'not-an-image') return undefined;
    throw error;
  }
}

/** Throws `Unshowable`. The index holds only whole files, so a selection is read anew. */
export async function searchSource(query: string, source: Source, options: FileOptions): Promise<Searched> {
  const { sha256 } = source;
  // A long log would push everything else out of the index, and is searched as quickly without it.
  const isLongText = source.type === TEXT && source.byteLength > MAX_INDEXED_TEXT_BYTES;
  const isIndexed = !options.pages && !options.region && !options.at && !isLongText;
  const known = isIndexed && hasDocument(sha256) && indexedHits(query, sha256, indexedPages(sha256));
  if (known) return { hits: known };

  const hits: Hit[] = [];
  const failed: PageResult[] = [];
  let by: PageLines['by'] = 'file';
  let pages = 0;
  let isReadInPart = false;
  for await (const result of readChosen(source, options)) {
    pages++;
    const { page, fault } = result;
    if (fault) failed.push(result);
    if (!page) continue;
    isReadInPart ||= page.lines.length > 0;
    if (page.by !== 'file' && by !== 'tesseract') by = page.by;
    // A page that is left out keeps its document from counting as read.
    const searched = { ...page, lines: publicLines(page) };
    if (isIndexed && !fault && !page.hasUnreadStamps) addPage(sha256, pages, searched);
    for (const hit of hitsIn(searched, query)) hits.push(hit);
  }
  if (isIndexed && !failed.length) addDocument(sha256, pages, by);
  return { hits: firstAppearances(hits), fault: describeFaults(source, failed), isReadInPart };
}
