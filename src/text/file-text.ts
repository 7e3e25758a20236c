// The text of a whole file, page by page.
import { type Failure, failureOf } from '../base/errors.ts';
import { inOrder } from '../base/in-order.ts';
import { ImageLoader, type Input } from '../vision/image-loader.ts';
import { firstPageOf, formatPages, type PageRange, pagesWithin } from '../vision/page-ranges.ts';
import { Unshowable } from '../vision/picture.ts';
import type { Source } from '../vision/source.ts';
import { MemoryStore } from '../vision/store.ts';
import { type ReadOptions, readPage, type TextPage } from './page-reader.ts';
import type { PageLines } from './result.ts';

/** So that the decoder and the reader need not wait for each other. */
const READ_AHEAD = 4;
/** Shorter work needs no bar. */
const PROGRESS_AFTER_MS = 1000;

export interface FileOptions extends ReadOptions {
  /** Without it: all of a document, and the first frame of an animation. */
  pages?: PageRange[];
}

/** A page, and why some or all of its text is missing. */
export interface PageResult {
  number: number;
  page?: TextPage;
  fault?: string;
}

/** Never throws. Gives what could not be read; a bad page costs only itself. */
export async function readFileText(
  input: Input,
  options: FileOptions,
  onPage: (page: PageLines) => void,
): Promise<Failure | undefined> {
  const failed: PageResult[] = [];
  try {
    const source = await new ImageLoader(new MemoryStore()).open(input);
    for await (const result of readPages(source, await pagesToRead(source, options.pages), options)) {
      if (result.page) onPage(publicPage(result.page));
      if (result.fault) failed.push(result);
    }
    const message = describeFaults(source, failed);
    return message ? { code: 'image-withheld', message } : undefined;
  } catch (error) {
    if (options.signal?.aborted) return { code: 'canceled', message: 'Canceled.' };
    return error instanceof Unshowable ? { code: 'image-withheld', message: error.message } : failureOf(error);
  }
}

function publicPage({ page, width, height, by, lines }: TextPage): PageLines {
  return { page, width, height, by, lines: lines.map(({ phrases: _, ...line }) => line) };
}

/** Throws `Unshowable` when the file has none of them. */
export async function pagesToRead(source: Source, ranges?: PageRange[]): Promise<number[]> {
  if (ranges) await source.page(firstPageOf(ranges));
  return ranges || source.isDocument ? pagesWithin(await source.pageCount(), ranges) : [1];
}

/** In order, and in level memory. */
export async function* readPages(source: Source, numbers: number[], options: ReadOptions): AsyncGenerator<PageResult> {
  const read = async (number: number): Promise<PageResult> => {
    try {
      const { unread, ...page } = await readPage(source, number, options);
      return { number, page: unread && !page.lines.length ? undefined : page, fault: unread?.message };
    } catch (error) {
      if (error instanceof Unshowable) return { number, fault: error.message };
      throw error;
    }
  };

  const started = performance.now();
  let done = 0;
  for await (const result of inOrder(numbers, read, READ_AHEAD)) {
    yield result;
    done++;
    if (numbers.length === 1 || performance.now() - started < PROGRESS_AFTER_MS) continue;
    options.onProgress?.({ type: 'progress', label: 'Reading pages', done, total: numbers.length, unit: 'items' });
  }
}

export function describeFaults({ isDocument }: Source, failed: PageResult[]): string | undefined {
  const fault = failed[0]?.fault;
  const pages = formatPages(failed.map(({ number }) => number));
  return fault && isDocument ? `Text of ${pages} is missing. ${fault}` : fault;
}
