// Reads files into the index, and searches them on the way.

import { inOrder } from '../base/in-order.ts';
import type { WalkedFile } from '../files/walk.ts';
import { Unshowable } from '../image/unshowable.ts';
import { hasPictureName, isPicture } from '../media/file-type.ts';
import { contentOf, readType } from '../media/read.ts';
import { Source } from '../media/source.ts';
import { describeFaults, type FileOptions, readChosen } from '../text/file-text.ts';
import type { PageResult } from '../text/page-results.ts';
import type { ReadOptions } from '../text/read-page.ts';
import type { PageLines } from '../text/result.ts';
import { addDocument, addFile, addPage, hasDocument, indexedHits, indexedPages } from './file-index.ts';
import { firstAppearances, type Hit, hitsIn } from './match.ts';
import type { Searched, SearchOptions } from './search.ts';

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
  if (!file.isGiven && !hasPictureName(file.path) && !isPicture(await readType(await options.open(file.path)))) {
    addFile(file, null);
    return { hits: [], isPassedOver: true };
  }
  const source = await Source.of(await contentOf(await options.open(file.path)), {}, options.signal);
  // Before it is read, so that a search that is stopped leaves no text that nothing leads to.
  options.onRead?.(source.sha256);
  addFile(file, source.sha256);
  return searchSource(query, source, options);
}

/** Throws `Unshowable`. The index holds only whole files, so a selection is read anew. */
export async function searchSource(query: string, source: Source, options: FileOptions): Promise<Searched> {
  const { sha256 } = source;
  const isWhole = !options.pages && !options.region && !options.at;
  const known = isWhole && hasDocument(sha256) && indexedHits(query, sha256, indexedPages(sha256));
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
    if (isWhole && !fault && !page.hasUnreadStamps) addPage(sha256, page);
    hits.push(...hitsIn(page, query));
  }
  if (isWhole && !failed.length) addDocument(sha256, pages, by);
  return { hits: firstAppearances(hits), fault: describeFaults(source, failed), isReadInPart };
}
