// A new file that shows what another does, less its secrets. Nothing of the original's bytes goes into it.
import { MurError } from '../base/errors.ts';
import { type Region, type Size, scaled } from '../image/geometry.ts';
import { clip } from '../image/layout.ts';
import { type PdfPage, pdfOf, pdfPage } from '../image/pdf.ts';
import { pipelineOf } from '../image/pixels.ts';
import { Unshowable } from '../image/unshowable.ts';
import { whyUndecodable } from '../media/decoders/failures.ts';
import type { Drawing, Page } from '../media/decoders/page.ts';
import type { Omission } from '../media/omissions.ts';
import type { Source } from '../media/source.ts';
import type { Control } from '../media/video/video.ts';
import { findMasks, type Mask, maskedPage, opaquePage, Unmaskable } from './page.ts';
import type { Rule } from './secrets/secret.ts';
import { wordsRule } from './secrets/words.ts';

export type Format = 'png' | 'jpeg' | 'webp' | 'pdf';

export interface PageMask extends Mask {
  page: number;
}

export interface RedactOptions extends Control {
  /** More to cover, on every page. */
  texts?: string[];
  regions?: Region[];
}

export interface MaskedCopy {
  bytes: Buffer;
  /** What a viewer shows of the original, and the copy does not. */
  omissions: Omission[];
}

/** A PDF's page is drawn at 216 dots an inch, unless that gives more pixels than this. */
const VECTOR = { scale: 3, maxPixels: 25_000_000 };
const QUALITY = 92;

/** Throws `Unshowable`, or a `MurError`. */
export async function masksOfFile(source: Source, options: RedactOptions): Promise<PageMask[]> {
  const { texts = [], regions = [], signal, onProgress } = options;
  const total = await pagesToMask(source);
  const unseen = new Set(texts);
  const moreRules = texts.map((words) => noting(wordsRule(words), () => unseen.delete(words)));
  const all: PageMask[] = [];
  for (let number = 1; number <= total; number++) {
    const [page, own] = [await source.page(number), await source.text(number)];
    const given = regions.map((region): Mask => ({ kind: 'region', box: clip(region, page.size) }));
    const masks = await findMasks(page, { own, moreRules, given, signal, onProgress }).catch((error: unknown) => {
      if (error instanceof MurError || signal?.aborted) throw error;
      if (error instanceof Unmaskable && total > 1)
        throw new Unshowable(error.reason, `Page ${number}: ${error.message}`);
      throw whyUndecodable(error, source.type);
    });
    all.push(...masks.map(({ kind, box }) => ({ kind, page: number, box })));
    if (total > 1) onProgress?.({ type: 'progress', label: 'Masking pages', done: number, total, unit: 'items' });
  }
  if (unseen.size) throw notFound(texts, unseen);
  return all;
}

/** Throws `Unshowable`. Any format but PDF gets the first page. */
export async function maskedCopy(source: Source, masks: Omit<PageMask, 'kind'>[], format: Format): Promise<MaskedCopy> {
  const total = await pagesToMask(source);
  const omissions: Omission[] = [];
  const pdfPages: PdfPage[] = [];
  for (let number = 1; number <= total; number++) {
    const page = await source.page(number);
    const covered = maskedPage(
      opaquePage(page),
      masks.filter((mask) => mask.page === number),
    );
    const drawn = await covered.draw({ x: 0, y: 0, ...page.size }, sizeToDraw(page)).catch((error: unknown) => {
      throw whyUndecodable(error, source.type);
    });
    omissions.push(...(page.omissions ?? []), ...(drawn.omissions ?? []));
    if (format !== 'pdf') return { bytes: await encodeAs(drawn, format, page.lossless), omissions };
    pdfPages.push(await pdfPage(drawn, page.size));
  }
  return { bytes: pdfOf(pdfPages), omissions };
}

/** How many pages or frames. Throws `Unshowable` for a file that has none. */
export async function pagesToMask(source: Source): Promise<number> {
  if (await source.has('pages')) return source.pageCount();
  const remedy = (await source.has('video')) ? 'Save a frame as a picture' : 'Export it as a PDF';
  throw new Unshowable('unsupported', `Only pictures and PDFs can be masked. ${remedy}, and give that.`);
}

function sizeToDraw({ size, vectorScale }: Page): Size {
  return vectorScale
    ? scaled(size, Math.min(VECTOR.scale, Math.sqrt(VECTOR.maxPixels / (size.width * size.height))))
    : size;
}

function encodeAs(drawn: Drawing, format: Exclude<Format, 'pdf'>, lossless: boolean): Promise<Buffer> {
  const pipeline = pipelineOf(drawn).removeAlpha();
  if (format === 'jpeg') return pipeline.jpeg({ quality: QUALITY, chromaSubsampling: '4:4:4' }).toBuffer();
  return (format === 'webp' ? pipeline.webp({ quality: QUALITY, lossless }) : pipeline.png()).toBuffer();
}

function noting(rule: Rule, onFound: () => void): Rule {
  return (text) => {
    const found = [...rule(text)];
    if (found.length) onFound();
    return found;
  };
}

/** The words are secret, so the message gives only their places among the flags. */
function notFound(texts: string[], unseen: Set<string>): MurError {
  const places = texts.flatMap((words, i) => (unseen.has(words) ? i + 1 : []));
  const which = texts.length > 1 ? ` number ${places.join(', ')}` : '';
  const remedy = 'Check their spelling. If they are there and OCR misreads them, cover them with --region.';
  return new MurError('image-withheld', `The words of --text${which} were not found, so nothing was written.`, remedy);
}
