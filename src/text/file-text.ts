// The text of a whole file, page by page.

import pLimit from 'p-limit';
import { type Failure, failureOf } from '../base/errors.ts';
import { inOrder } from '../base/in-order.ts';
import { innerPath } from '../files/inner-path.ts';
import type { Region } from '../image/geometry.ts';
import { noVideo, Unshowable } from '../image/unshowable.ts';
import { ImageLoader, type Input } from '../media/image-loader.ts';
import { bearsOnText, mergeLeftOut } from '../media/left-out.ts';
import { tablesOf } from '../media/lines/tables/index.ts';
import type { Passwords } from '../media/locked.ts';
import { describeOmissions, type Omission } from '../media/omissions.ts';
import { firstPageOf, formatPages, formatRanges, type PageRange, pagesWithin } from '../media/page-ranges.ts';
import { isDrawn } from '../media/receipt.ts';
import type { Segment } from '../media/segment.ts';
import type { Source } from '../media/source.ts';
import type { TimeRange } from '../media/video/time-range.ts';
import { type PageResult, resultOf, withProgress } from './page-results.ts';
import { readPage } from './read-page.ts';
import type { PageLines, TextLine } from './result.ts';
import type { ReadOptions, TextPage } from './text-page.ts';

/** So that the decoder and OCR need not wait for each other. */
const PAGES_AT_ONCE = 5;
/** A slow page, such as a scan, does not hold up this many pages after it. */
const READ_AHEAD = 16;
/** As a share of the area of the text that was read. */
const SMALL_LOSS = 0.2;
const MAX_NAMED = 5;
const UNREAD_STAMPS =
  'Small pictures, such as stamps and logos, were not read. To read them too: mur model pull reader';

export interface FileOptions extends ReadOptions {
  /** Without it: all of a document, or with a region its first page. */
  pages?: PageRange[];
  /** Without it: all of a video or an animation. */
  at?: TimeRange;
  passwords?: Passwords;
  /** Called with the file's hash when reading ends, if some of it was read from pixels. */
  onCached?(sha256: string): Promise<void>;
}

/** Never throws. Gives what could not be read; a bad page costs only itself. */
export async function readFileText(
  { name, content }: { name: string; content: Input },
  options: FileOptions,
  onPage: (page: TextPage) => void,
): Promise<Failure | undefined> {
  const failed: PageResult[] = [];
  try {
    const source = await ImageLoader.inMemory(options.passwords).open(content, options.signal);
    source.checkName(name);
    let isCached = false;
    const leftOut = new Map<string, Omission[]>();
    for await (const result of readChosen(source, options)) {
      isCached ||= (result.page?.by ?? 'file') !== 'file';
      if (result.page) onPage(result.page);
      if (result.fault && !isNearlyWhole(result)) failed.push(result);
      const file = result.inner ? innerPath(name, result.inner) : name;
      const tell = (text: string): void => options.onProgress?.({ type: 'notice', text: `${file}: ${text}` });
      if (result.page?.unreadPictures?.length) tell(result.fault ?? '');
      if (result.page?.omissions?.length) leftOut.set(file, [...(leftOut.get(file) ?? []), ...result.page.omissions]);
    }
    for (const [file, omissions] of leftOut) {
      const text = describeOmissions(mergeLeftOut(omissions), 'terminal').join(' ');
      options.onProgress?.({ type: 'notice', text: `${file}: ${text}` });
    }
    if (isCached) await options.onCached?.(source.sha256);
    const message = describeFaults(source, failed);
    return message ? { code: 'image-withheld', message } : undefined;
  } catch (error) {
    if (options.signal?.aborted) return { code: 'canceled', message: 'Canceled.' };
    return error instanceof Unshowable ? { code: 'image-withheld', message: error.message } : failureOf(error);
  }
}

/** A smudged line, or one in another script, is worth a notice, but does not fail its file. */
export function isNearlyWhole({ page }: PageResult): boolean {
  if (page?.unreadPictures?.length) return page.lines.length > 0;
  if (!page?.skipped) return false;
  // Beside words that were read, one strip is as likely an ornament or a string of lights.
  if (page.skipped.length === 1 && page.lines.some(({ text }) => /\p{L}{3}/u.test(text))) return true;
  const area = (boxes: Region[]): number => boxes.reduce((sum, { width, height }) => sum + width * height, 0);
  return area(page.skipped) < SMALL_LOSS * area(page.lines.flatMap(({ phrases }) => phrases.map(({ box }) => box)));
}

export function publicPage(page: TextPage): PageLines {
  const { inner, at, width, height, by, lines, skipped } = page;
  return {
    ...(inner && { inner }),
    page: page.page,
    ...(at !== undefined && { at }),
    width,
    height,
    by,
    lines: publicLines(page),
    tables: tablesOf(lines).map(({ box, rows }) => ({
      ...(isDrawn(page) && { box }),
      rows: rows.map((cells) => publicLines({ width, lines: cells })),
    })),
    ...(skipped && { skipped }),
  };
}

export function publicLines({ width, lines }: { width: number; lines: Segment[] }): TextLine[] {
  if (!isDrawn({ width })) return lines.map(({ text }) => ({ text }));
  return lines.map(({ text, box, confidence }) => ({ text, box, ...(confidence !== undefined && { confidence }) }));
}

/** Throws `Unshowable` when the file has none of them. */
export async function pagesToRead(source: Source, ranges?: PageRange[]): Promise<number[]> {
  if (ranges) await source.checkPage(firstPageOf(ranges));
  return ranges || source.isDocument ? pagesWithin(await source.pageCount(), ranges) : [1];
}

/** In order, and in level memory. */
export async function* readPages(source: Source, numbers: number[], options: ReadOptions): AsyncGenerator<PageResult> {
  const whenFree = pLimit(PAGES_AT_ONCE);
  const read = (number: number): Promise<PageResult> =>
    whenFree(() => resultOf(number, readPage(source, number, options)));
  try {
    yield* withProgress(inOrder(numbers, read, READ_AHEAD), 'Reading pages', numbers.length, options);
  } finally {
    whenFree.clearQueue();
  }
}

/**
 * The pages or the frames that the options choose; without a choice, those of the attached files too.
 * Throws `Unshowable` when the file has none of them.
 */
export async function* readChosen(source: Source, options: FileOptions): AsyncGenerator<PageResult> {
  yield* readOwnPages(source, options);
  if (!source.type.hasAttachments || options.pages) return;
  const { attachedFiles } = await import('../media/children.ts');
  for await (const { inner, open } of attachedFiles(source)) {
    try {
      const file = await open();
      file.checkName(inner);
      for await (const result of readOwnPages(file, options)) {
        yield { ...result, inner, page: result.page && { ...result.page, inner } };
      }
    } catch (error) {
      if (!(error instanceof Unshowable)) throw error;
      yield { number: 1, inner, fault: error.message };
    }
  }
}

async function* readOwnPages(source: Source, options: FileOptions): AsyncGenerator<PageResult> {
  const video = options.pages ? undefined : await source.video(options.signal);
  if (video) yield* (await import('./video-text.ts')).readVideo(source, video, options);
  else if (options.at?.[0]) throw noVideo();
  else {
    const numbers = await pagesToRead(source, options.pages ?? (options.region && [[1, 1]]));
    const beyond = options.pages?.filter(([first]) => first > (numbers.at(-1) ?? 0)) ?? [];
    if (beyond.length) options.onProgress?.({ type: 'notice', text: `The file has no page ${formatRanges(beyond)}.` });
    let hasUnreadStamps = false;
    const omissions = await source.omissions();
    for await (const result of readPages(source, numbers, { ...options, readsPictures: true })) {
      // Those of the whole file come with its first page.
      if (result.page?.omissions)
        result.page.omissions = [...omissions.splice(0), ...result.page.omissions].filter(bearsOnText);
      hasUnreadStamps ||= Boolean(result.page?.hasUnreadStamps);
      yield result;
    }
    if (hasUnreadStamps) options.onProgress?.({ type: 'notice', text: UNREAD_STAMPS });
  }
}

export function describeFaults({ isDocument }: Source, failed: PageResult[]): string | undefined {
  const own = failed.filter(({ inner }) => !inner);
  const pages = formatPages(own.map(({ number }) => number));
  const [first] = own;
  const isOfPages = isDocument && !first?.page?.unreadPictures?.length;
  const inside = [
    ...new Map(failed.flatMap(({ inner, fault }) => (inner ? [[inner, `${inner}: ${fault}`]] : []))).values(),
  ];
  const more = inside.length > MAX_NAMED ? [`${inside.length - MAX_NAMED} more inside could not be read.`] : [];
  const ofFile = first ? [isOfPages ? `Text of ${pages} is missing. ${first.fault}` : first.fault] : [];
  return [...ofFile, ...inside.slice(0, MAX_NAMED), ...more].join(' ') || undefined;
}
