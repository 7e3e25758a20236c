// What comes of reading the pages or the frames of a file.
import { Unshowable } from '../image/unshowable.ts';
import type { ReadOptions, TextPage } from './text-page.ts';

/** Shorter work needs no bar. */
const PROGRESS_AFTER_MS = 1000;

/** A page, and why some or all of its text is missing. */
export interface PageResult {
  number: number;
  page?: TextPage;
  fault?: string;
  /** The fault lies in the page, as an illegible line does, so the same OCR would meet it again. */
  isLasting?: true;
  /** The path inside the file, for one that is attached to it. */
  inner?: string;
}

export async function resultOf(number: number, reading: Promise<TextPage>): Promise<PageResult> {
  try {
    const { unread, ...page } = await reading;
    return {
      number,
      page: unread && !page.lines.length ? undefined : page,
      fault: unread?.message ?? picturesFault(page),
      ...(unread?.code === 'image-withheld' && { isLasting: true }),
    };
  } catch (error) {
    if (error instanceof Unshowable) return { number, fault: error.message };
    throw error;
  }
}

function picturesFault({ unreadPictures = [] }: TextPage): string | undefined {
  const [first, ...rest] = unreadPictures;
  const others = rest.length ? ` and ${rest.length} more` : '';
  return first && `The text of the picture ${first.name}${others} was not read. ${first.fault}`;
}

export async function* withProgress(
  results: AsyncIterable<PageResult>,
  label: string,
  total: number,
  { onProgress }: ReadOptions,
): AsyncGenerator<PageResult> {
  const started = performance.now();
  let done = 0;
  for await (const result of results) {
    yield result;
    done++;
    if (total === 1 || performance.now() - started < PROGRESS_AFTER_MS) continue;
    onProgress?.({ type: 'progress', label, done, total, unit: 'items' });
  }
}
