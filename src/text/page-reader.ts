// The text of any page: the file's own where that is sound, and the reader's for the print that only pixels hold.

import { MurError } from '../base/errors.ts';
import type { OnProgress } from '../base/progress.ts';
import { installedReader, type Print, readPrint } from '../engine/reader/index.ts';
import type { Page } from '../vision/decoders/page.ts';
import { enclosing, holdsCentreOf, intersection, type Region, type Size, scaled, union } from '../vision/geometry.ts';
import { clip } from '../vision/layout.ts';
import type { PageText, Word } from '../vision/page-text.ts';
import { linesOfFile } from '../vision/print/file-lines.ts';
import type { Line, Phrase } from '../vision/print/line.ts';
import type { Source } from '../vision/source.ts';
import type { Frame } from '../vision/video/video.ts';

export interface TextPage extends Size {
  page: number;
  at?: number;
  by: 'file' | Print['by'];
  lines: Line[];
  /** Why the page's pixels were not read, though they may hold print. */
  unread?: MurError;
}

/**
 * Which pixels are read. `none`: no reader is needed. `scans`: pages that are mostly a picture, or garbled.
 * `figures`: smaller pictures too. `all`: every picture, down to a logo.
 */
export type Depth = 'none' | 'scans' | 'figures' | 'all';

export interface ReadOptions {
  depth?: Depth;
  /** Download the reader to read again what a scanner has read. Without this, only an installed one does so. */
  distrustsScanners?: boolean;
  region?: Region;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** The least share of a page that a picture on it must cover to be read. */
const MIN_PICTURE_SHARE = { scans: 0.5, figures: 0.04, all: 0 };
/** A picture that has this much of the file's text on it is a backdrop, or a scan that was read already. */
const COVERED_SHARE = 0.03;
/** A scanner's own text is often poor, but reading a long document again would take minutes. */
const MAX_PAGES_TO_READ_AGAIN = 20;
const BLANK_CHECK_EDGE = 400;

/** Throws `Unshowable`. Having no reader is no error: the page then has the file's text, and `unread`. */
export async function readPage(source: Source, number: number, options: ReadOptions = {}): Promise<TextPage> {
  const { depth = 'figures', signal } = options;
  signal?.throwIfAborted();
  const [page, own] = await Promise.all([source.page(number), source.text(number)]);
  const whole = options.region ? clip(options.region, page.size) : { x: 0, y: 0, ...page.size };
  const words = (own?.words ?? []).filter(({ box }) => !options.region || holdsCentreOf(whole, box));
  const ofFile = (): TextPage => ({ page: number, ...page.size, by: 'file', lines: linesOfFile(words) });

  const isReadAgain =
    own?.isScanned &&
    (depth === 'figures' || depth === 'all') &&
    (await source.pageCount()) <= MAX_PAGES_TO_READ_AGAIN &&
    (installedReader() === 'ppocr' || (options.distrustsScanners && !installedReader()));
  const wanted = isReadAgain ? whole : depth === 'none' ? undefined : await regionToRead(page, own, depth);
  const region = wanted && intersection(enclosing(wanted), whole);
  if (!region?.width || !region.height) return ofFile();
  try {
    const { by, degrees, fragments } = await cachedPrint(source, number, page, { ...options, region });
    const kept = isReadAgain && by === 'ppocr' ? words.filter(({ from }) => from) : words;
    const phrases = fragments.flatMap((fragment) => withoutKnown(fragment, kept));
    if (own && !phrases.length) return ofFile();
    return { page: number, ...page.size, by, lines: linesOfFile(kept, [{ phrases, degrees }]) };
  } catch (error) {
    if (!(error instanceof MurError) || signal?.aborted) throw error;
    return isReadAgain ? ofFile() : { ...ofFile(), unread: error };
  }
}

/** The same for a frame of a video, which is the `number`th to be read. */
export async function readFrame(
  source: Source,
  { at, track, page }: Frame,
  number: number,
  options: ReadOptions,
): Promise<TextPage> {
  const region = clip(options.region ?? { x: 0, y: 0, ...page.size }, page.size);
  const frame = { page: number, at, ...page.size };
  try {
    const { by, degrees, fragments } = await cachedPrint(
      source,
      track ? `${at} s of track ${track}` : `${at} s`,
      page,
      { ...options, region },
    );
    return { ...frame, by, lines: linesOfFile([], [{ phrases: fragments, degrees }]) };
  } catch (error) {
    if (!(error instanceof MurError) || options.signal?.aborted) throw error;
    return { ...frame, by: 'file', lines: [], unread: error };
  }
}

async function regionToRead(
  page: Page,
  own: PageText | undefined,
  depth: Exclude<Depth, 'none'>,
): Promise<Region | undefined> {
  const whole = { x: 0, y: 0, ...page.size };
  if (!own || own.verdict === 'garbled') return whole;
  // Print may be drawn as outlines, with neither text nor a picture.
  if (own.verdict === 'none') return (await isBlank(page)) ? undefined : whole;
  const isCovered = (image: Region): boolean =>
    own.words.reduce((sum, { box }) => sum + (holdsCentreOf(image, box) ? areaOf(box) : 0), 0) >
    COVERED_SHARE * areaOf(image);
  const images = depth === 'all' ? own.images : own.images.filter((image) => !isCovered(image));
  // Scanners may cut a page into strips, so pictures count together.
  const share = images.reduce((sum, image) => sum + areaOf(image), 0) / areaOf(whole);
  const parts = [...(share > MIN_PICTURE_SHARE[depth] ? images : []), ...(depth === 'scans' ? [] : own.unreadable)];
  return parts.length ? parts.reduce(union) : undefined;
}

async function isBlank(page: Page): Promise<boolean> {
  const size = scaled(page.size, BLANK_CHECK_EDGE / Math.max(page.size.width, page.size.height));
  const { data, channels } = await page.draw({ x: 0, y: 0, ...page.size }, size);
  return data.every((value, i) => value === data[i % channels]);
}

function areaOf({ width, height }: Size): number {
  return width * height;
}

async function cachedPrint(
  { sha256 }: Source,
  place: number | string,
  page: Page,
  options: ReadOptions & { region: Region },
): Promise<Print> {
  const { textCache } = await import('./cache.ts');
  const { x, y, width, height } = options.region;
  const part = [place, x, y, width, height].join();
  const known = textCache.print(sha256, part);
  textCache.tellNotice(options.onProgress);
  // What Tesseract read is read again once the better reader is there.
  if (known && (known.by === 'ppocr' || installedReader() !== 'ppocr')) return known;
  const print = await readPrint(page, options);
  textCache.keepPrint(sha256, part, print);
  return print;
}

/** The reader also sees the print that the file has as text, and the file knows that better. */
function withoutKnown(phrase: Phrase, known: Word[]): Phrase[] {
  const near = known.filter(({ box }) => intersection(box, phrase.box));
  const words = phrase.words.filter((word) => !near.some(({ box }) => overlaps(box, word.box)));
  if (words.length === phrase.words.length) return [phrase];
  if (!words.length) return [];
  const box = words.map((word) => word.box).reduce(union);
  return [{ ...phrase, words, box, text: words.map(({ text }) => text).join(' ') }];
}

function overlaps(a: Region, b: Region): boolean {
  return holdsCentreOf(a, b) || holdsCentreOf(b, a);
}
