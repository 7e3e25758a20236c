// The text of a document's pages without its boxes, for choosing among them.
import { LRUCache } from 'lru-cache';
import { tablesOverPages } from '../media/lines/tables/index.ts';
import { markdownOf } from '../media/lines/tables/written.ts';
import type { Source } from '../media/source.ts';
import { readPages } from '../text/file-text.ts';
import type { ReadOptions } from '../text/text-page.ts';
import type { PlainPage } from './ranking.ts';

/** So that a follow-up question does not read the document again. */
const recent = new LRUCache<string, string>({ maxSize: 8 * 2 ** 20, sizeCalculation: (text) => text.length + 100 });

export interface PlainText {
  pages: PlainPage[];
  /** Why the text of some pages is missing. */
  fault?: string;
}

export async function readPlainPages(source: Source, numbers: number[], options: ReadOptions): Promise<PlainText> {
  const keyOf = (page: number): string => [source.sha256, page, options.depth].join();
  // Only a caller that can open the file gets what another has read of it.
  const isOpen = await source.pageCount().catch(() => 0);
  const texts = new Map(numbers.map((page) => [page, isOpen ? recent.get(keyOf(page)) : undefined]));
  const unknown = numbers.filter((page) => texts.get(page) === undefined);
  let fault: string | undefined;
  const tablesOn = tablesOverPages();
  for await (const result of readPages(source, unknown, options)) {
    const text = result.page ? markdownOf(result.page.lines, tablesOn(result.page)) : '';
    texts.set(result.number, text);
    if (result.fault) fault = result.fault;
    else recent.set(keyOf(result.number), text);
  }
  return { pages: [...texts].map(([page, text = '']) => ({ page, text })), fault };
}
