// The text of any page: the file's own where that is sound, and OCR's for what only pixels hold.

import { MurError } from '../base/errors.ts';
import { chosenLanguages, installedOcr, type OcrResult } from '../engine/models/ocr/index.ts';
import { enclosing, holdsCentreOf, intersection, type Region } from '../image/geometry.ts';
import { clip } from '../image/layout.ts';
import { type Page, withSharedDrawing } from '../media/decoders/page.ts';
import { linesOfFile } from '../media/lines/file-lines.ts';
import { activeMasker } from '../media/masker.ts';
import { type EmbeddedText, type FileWord, NAMELESS } from '../media/page-text.ts';
import type { Source } from '../media/source.ts';
import type { Frame } from '../media/video/video.ts';
import { cachedOcr } from './cached-ocr.ts';
import { isRefuted, isUnknown, mended, withoutKnown } from './merge-ocr.ts';
import { type Part, partsToRead } from './parts-to-read.ts';
import { cachedCodes, codeCandidates, codeLines, scanCodes } from './read-codes.ts';
import type { ReadOptions, TextPage } from './text-page.ts';

/** A scanner's own text is often poor, but reading a long document again would take minutes. */
const MAX_PAGES_TO_READ_AGAIN = 20;
const OTHER_SCRIPT =
  'Some text was not read: it is illegible, or in a script other than Latin, Chinese and Japanese. ' +
  'To read another script, name its language, as in --lang ru,ko or reader.languages in config.yaml.';
const OTHER_LANGUAGE = 'Some text was not read: it is illegible, or in none of the languages that were named.';
const NAMELESS_LEFT = `Some letters have no text in the file and could not be read. They are given as ${NAMELESS}.`;
const DAMAGED = "The page's drawing commands are damaged, so only a part of it could be read.";

/** An open page, and what of it OCR is to read. */
interface Reading {
  number: number;
  page: Page;
  own?: EmbeddedText;
  /** The page, or the region that was asked for. */
  whole: Region;
  parts: Part[];
  /** OCR's text is to replace a scanner's. */
  isReadAgain?: boolean;
}

/** Throws `Unshowable`. Having no OCR is no error: the page then has the file's text, and `unread`. */
export async function readPage(source: Source, number: number, options: ReadOptions = {}): Promise<TextPage> {
  options.signal?.throwIfAborted();
  if (await source.has('contents')) {
    return (await import('./read-contents.ts')).readContentsPage(source, number, options, readPage);
  }
  return maskedIfAsked(options, (asked) => readDrawnPage(source, number, asked));
}

/** For masking, all of the page is read, since a region may hold half of a secret. */
async function maskedIfAsked(
  options: ReadOptions,
  read: (options: ReadOptions) => Promise<TextPage>,
): Promise<TextPage> {
  const masker = activeMasker();
  if (!masker) return read(options);
  const page = await read({ ...options, region: undefined });
  return { ...page, lines: masker.lines(page.lines, options.region && clip(options.region, page)) };
}

async function readDrawnPage(source: Source, number: number, options: ReadOptions): Promise<TextPage> {
  const { depth = 'stamps' } = options;
  const [page, own, isProtected] = await Promise.all([
    source.page(number).then(withSharedDrawing),
    source.text(number),
    source.isProtected(),
  ]);
  const whole = options.region ? clip(options.region, page.size) : { x: 0, y: 0, ...page.size };
  const inView = (box: Region): Region[] => {
    const region = intersection(enclosing(box), whole);
    return region?.width && region.height ? [region] : [];
  };
  const readsFigures = depth !== 'none' && depth !== 'scans';
  const isShortScan = own?.isScanned && readsFigures && (await source.pageCount()) <= MAX_PAGES_TO_READ_AGAIN;
  const isReadAgain = isShortScan && (installedOcr() === 'ppocr' || (options.distrustsScanners && !installedOcr()));
  const wanted = isReadAgain ? [{ region: whole }] : depth === 'none' ? [] : await partsToRead(page, own, depth);
  const parts = wanted.flatMap((part) => inView(part.region).map((region) => ({ ...part, region })));

  const large = isShortScan ? [whole] : parts.flatMap(({ region, isStamp }) => (isStamp ? [] : region));
  const small = own && readsFigures && !isShortScan ? codeCandidates(page, own).flatMap(inView) : [];
  const [text, ...codes] = await Promise.all([
    readWords(source, { number, page, own, whole, parts, isReadAgain }, options),
    ...large.map((region) => cachedCodes(source, number, page, region)),
    ...small.map((region) => scanCodes(page, region)),
  ]);
  return { ...text, lines: [...text.lines, ...codeLines(codes.flat())], ...(isProtected && { isProtected }) };
}

async function readWords(
  source: Source,
  { number, page, own, whole, parts, isReadAgain }: Reading,
  options: ReadOptions,
): Promise<TextPage> {
  const words = (own?.words ?? []).filter(({ box }) => !options.region || holdsCentreOf(whole, box));
  const damage = own?.isDamaged ? new MurError('image-withheld', DAMAGED) : undefined;
  const ofFile = (): TextPage => ({
    page: number,
    ...page.size,
    by: 'file',
    lines: linesOfFile(words, [], own?.rules),
    unread: damage,
  });
  if (!parts.length) return ofFile();
  // A logo is not worth the download of the OCR model.
  if (parts.every(({ isStamp }) => isStamp) && !installedOcr()) return { ...ofFile(), hasUnreadStamps: true };
  try {
    const results = await Promise.all(
      parts.map(({ region, isStamp }) => cachedOcr(source, number, page, { ...options, region, isStamp })),
    );
    const by = results.some((ocr) => engineOf(ocr) === 'tesseract') ? 'tesseract' : 'ppocr';
    const seen = results.flatMap(({ fragments }) => fragments);
    const isJunk = isReadAgain && isRefuted(words, seen);
    const isBetter =
      isJunk ||
      (isReadAgain && results.every((ocr) => ocr.by === 'ppocr' && ocr.unread.length <= ocr.fragments.length / 4));
    // The scanner may have known a script that OCR lacks, so its words stay where OCR read none.
    const isNeeded = ({ from, box }: FileWord): boolean =>
      Boolean(from) || (!isJunk && results.some(({ unread }) => unread.some((region) => holdsCentreOf(region, box))));
    const kept = isBetter ? words.filter(isNeeded) : words.map((word) => mended(word, seen));
    const recognized = results.map(({ fragments, degrees }, i) => ({
      phrases: fragments.flatMap((fragment) => withoutKnown(fragment, kept, parts[i]?.isStamp)),
      degrees,
    }));
    const missing = damage ? { unread: damage } : missingFrom(results, kept);
    const isAllOwn = own && !recognized.some(({ phrases }) => phrases.length) && kept.every((it, i) => it === words[i]);
    if (isAllOwn) return { ...ofFile(), ...missing };
    return { page: number, ...page.size, by, lines: linesOfFile(kept, recognized, own?.rules), ...missing };
  } catch (error) {
    if (!(error instanceof MurError) || options.signal?.aborted) throw error;
    return isReadAgain ? ofFile() : { ...ofFile(), unread: error };
  }
}

/** The same for a frame of a video, which is the `number`th to be read. */
export function readFrame(source: Source, frame: Frame, number: number, options: ReadOptions): Promise<TextPage> {
  return maskedIfAsked(options, (asked) => readDrawnFrame(source, frame, number, asked));
}

async function readDrawnFrame(
  source: Source,
  { at, track, page: picture }: Frame,
  number: number,
  options: ReadOptions,
): Promise<TextPage> {
  const page = withSharedDrawing(picture);
  const region = clip(options.region ?? { x: 0, y: 0, ...page.size }, page.size);
  const frame = { page: number, at, ...page.size };
  const place = track ? `${at} s of track ${track}` : `${at} s`;
  const codes = codeLines(await cachedCodes(source, place, page, region));
  try {
    const ocr = await cachedOcr(source, place, page, { ...options, region });
    const lines = linesOfFile([], [{ phrases: ocr.fragments, degrees: ocr.degrees }]);
    return { ...frame, by: engineOf(ocr), lines: [...lines, ...codes], ...missingFrom([ocr], []) };
  } catch (error) {
    if (!(error instanceof MurError) || options.signal?.aborted) throw error;
    return { ...frame, by: 'file', lines: codes, unread: error };
  }
}

function engineOf({ by, isMixed }: OcrResult): OcrResult['by'] {
  return isMixed ? 'tesseract' : by;
}

function missingFrom(results: OcrResult[], known: FileWord[]): Pick<TextPage, 'unread' | 'skipped'> {
  const skipped = results.flatMap(({ unread }) => unread.filter((box) => isUnknown(box, known)));
  if (skipped.length) return { skipped, unread: new MurError('image-withheld', whySkipped()) };
  return known.some(({ text }) => text.includes(NAMELESS))
    ? { unread: new MurError('image-withheld', NAMELESS_LEFT) }
    : {};
}

export function whySkipped(): string {
  return chosenLanguages().length ? OTHER_LANGUAGE : OTHER_SCRIPT;
}
