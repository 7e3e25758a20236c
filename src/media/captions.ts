// The words that go with a picture: for the model, and in the user's receipt.

import { count } from '../base/format.ts';
import { shortName } from '../files/inner-path.ts';
import { formatRegion, formatSize } from '../image/geometry.ts';
import type { Fit, FittedImage } from './fit.ts';
import type { PageExcerpt } from './join-pages.ts';
import { describeOmissions } from './omissions.ts';
import { formatPages } from './page-ranges.ts';
import { FOUND, type ImageRef, type Origin } from './picture.ts';
import type { SentReceipt, WithheldReceipt } from './receipt.ts';
import { formatMoment } from './video/time-range.ts';

/** Past this, a page is no longer text to be read beside its picture. */
const MAX_PAGE_TEXT = 20_000;

/** Programs match this line, so its form is fixed. */
export function headline(image: ImageRef): string {
  return `[image ${nameForModel(image)} — ${image.original.mimeType}, ${image.original.bytes} bytes]`;
}

export function fileHeadline(file: ImageRef): string {
  return `[file ${nameForModel(file)} — ${file.original.mimeType}, ${file.original.bytes} bytes]`;
}

/** What the model reads before a picture. */
export function caption(image: ImageRef, fit: Fit): string {
  const { text } = fit;
  const lines = [headline(image), `id ${image.id}, ${formatSize(image.original)} pixels`];
  if (fit.document) lines.push(`It has ${count(fit.document.count, 'page')}.`);
  else lines.push(...howShown(fit));
  lines.push(...describeOmissions(fit.omissions, 'model'));
  if (text) {
    lines.push('Text of the page:', text.length > MAX_PAGE_TEXT ? `${text.slice(0, MAX_PAGE_TEXT)} [cut]` : text);
  }
  return lines.join('\n');
}

/** What the model reads for one page of a document: its text, and the words before its picture. */
export function pageCaption(page: number, excerpt: PageExcerpt | undefined, fit: Fit | undefined): string {
  const text = excerpt ? [`${excerpt.isPart ? 'Part of the text' : 'Text'} of page ${page}:`, excerpt.text] : [];
  const picture = fit ? [`Picture of page ${page} (${formatSize(fit.original)}):`, ...howShown(fit)] : [];
  return [...text, ...picture].join('\n');
}

/** What a model without vision reads before a file's own text. */
export function onlyTextCaption(pageCount: number, texts: PageExcerpt[]): string {
  const pages = formatPages(texts.map(({ page }) => page));
  return `It has ${count(pageCount, 'page')}. The file's own text of ${pages} follows, without any picture, chart or scan.`;
}

function howShown(fit: Fit): string[] {
  const { images, box } = fit;
  const [first] = images;
  const lines: string[] = [];
  if (fit.changes.includes('cropped')) lines.push(`Shown: the region ${formatRegion(box)}.`);
  const { seconds } = fit.original;
  if (seconds !== undefined) {
    const frames = fit.keyFrames?.added
      ? 'frames at the times that the question names, and others that show a change'
      : 'first and last frames, and between them those that show a change';
    const which = images.length > 1 ? ` You get its ${frames}.` : '';
    lines.push(`It is a video, ${formatMoment(seconds)} long.${which}`);
  } else if (images.length > 1)
    lines.push(`It is long, so it comes as ${images.length} overlapping tiles in reading order.`);
  if (first && first.scale !== 1) lines.push(`Shown at a scale of ${Number(first.scale.toPrecision(3))}.`);
  if (fit.changes.includes('redacted')) {
    lines.push('Any solid grey boxes in it are masks over secrets, and no part of it. Do not guess what they cover.');
  }
  if (fit.textIsPartial) {
    lines.push("Some of the file's text is garbled and left out. Read that from the picture.");
  }
  return lines;
}

export function tileCaption(image: ImageRef, { images }: Fit, tile: FittedImage): string {
  return `Tile ${images.indexOf(tile) + 1} of ${images.length} of ${image.id}: ${formatRegion(tile.shows)}`;
}

export function frameCaption(at: number): string {
  return `Frame at ${formatMoment(at)}:`;
}

/** What the model reads in place of a withheld picture. */
export function notice(receipt: WithheldReceipt): string {
  return notShown(receipt, receipt.detail);
}

/** What a model without vision reads in place of a picture. */
export function described(image: ImageRef, description: string): string {
  const about = `You cannot see the picture ${image.id}. Another model's description of it follows, and may be wrong.`;
  return `${headline(image)}\n${about}\n<description>\n${description}\n</description>`;
}

/** What the model reads in place of an old picture that no longer fits in the request. */
export function droppedNote(image: ImageRef, canRecall: boolean): string {
  const recall = canRecall ? ' Call view_image with this id to see it again.' : '';
  return notShown(image, `It made way for newer pictures.${recall}`);
}

export function receiptFor(image: ImageRef, fit: Fit, status: SentReceipt['status']): SentReceipt {
  const { id, source, name, original } = image;
  const sent = fit.images.map(({ mimeType, bytes, width, height, sha256, page, at }) => ({
    mimeType,
    bytes,
    width,
    height,
    sha256,
    ...(page && { page }),
    ...(at !== undefined && { at }),
  }));
  const { changes, omissions, document } = fit;
  const pages = document && { pages: { count: document.count, shown: document.shown, text: document.text } };
  const note = describeOmissions(omissions, 'terminal', source === FOUND).join(' ');
  return { id, source, name, status, original, sent, ...pages, changes, ...(note && { note, omissions }) };
}

function notShown(picture: Origin & { id?: string }, cause: string): string {
  const id = picture.id ? ` (id ${picture.id})` : '';
  return `[image not shown: ${nameForModel(picture)}${id}. ${cause} Do not guess what it shows.]`;
}

/** The folder of an attachment is the sender's business. A tool's path is the model's own. */
function nameForModel({ source, name }: Origin): string {
  return (source === 'message' ? shortName(name) : name).replace(/\p{Cc}/gu, ' ');
}
