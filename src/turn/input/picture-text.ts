// Reads the text of the pictures that an answer is about.

import { type DocumentPage, documentOf, type ParsedDocument } from '../../extract/document.ts';
import type { Region } from '../../image/geometry.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { pagesWithin } from '../../media/page-ranges.ts';
import { type ImageRef, isWithheld } from '../../media/picture.ts';
import { timesWithin } from '../../media/video/key-frames.ts';
import type { DocumentPages, SentContents } from '../../models/conversation.ts';
import { imageRefsIn, picturesOf } from '../../models/conversation.ts';
import { readPages } from '../../text/file-text.ts';
import type { Depth } from '../../text/parts-to-read.ts';
import { readFrames } from '../../text/video-text.ts';
import type { Notice } from '../report/notice.ts';
import { foundDocuments } from '../sources/found-documents.ts';
import type { Turn, TurnState } from '../state.ts';
import { lastWithPictures } from './history.ts';

/** Of a longer document, only the pages that matter are kept in memory. */
const MAX_WHOLE_PAGES = 50;
/** Of a video, as many are read as a large model is shown. */
const MAX_FRAMES = 20;

export interface PictureTextOptions {
  depth?: Depth;
  /** Whether a page of a long document matters, though the model did not get its picture. */
  matters?(page: DocumentPage): boolean;
}

export interface PictureText {
  /** Those that have any text. */
  documents: ParsedDocument[];
  /** Their QR and bar codes. They stand apart, so that no field is settled from what a person cannot read. */
  codes: ParsedDocument[];
  notices: Notice[];
  /** No page with text was left out of `documents`. */
  isWhole: boolean;
}

export async function readPictureText(
  state: TurnState,
  turn: Turn,
  options: PictureTextOptions = {},
): Promise<PictureText> {
  const read: PictureText = { documents: [], codes: [], notices: [], isWhole: true };
  for (const subject of subjectsOf(state, turn)) {
    const { pages, fault, dropped } = await readSubject(subject, turn, options);
    read.isWhole &&= !fault && !dropped;
    if (fault) read.notices.push({ kind: 'no-reader', name: subject.image.name, cause: fault });
    const documentsOf = (areCodes: boolean): ParsedDocument[] => {
      const chosen = pages.map((page) => withOnly(page, areCodes)).filter(({ lines }) => lines.length);
      return chosen.length ? [documentOf(chosen, turn.request.options?.dateOrder)] : [];
    };
    read.documents.push(...documentsOf(false));
    read.codes.push(...documentsOf(true));
  }
  if (state.searched && turn.request.format) {
    const shown = new Set(imageRefsIn(state.messages).map(({ name }) => name));
    const onlyText = state.searches.flatMap(({ pages }) => pages).filter(({ file }) => !shown.has(file));
    read.documents.push(...foundDocuments(onlyText, turn.request.options?.dateOrder));
    read.isWhole = false;
  }
  return read;
}

function withOnly(page: DocumentPage, areCodes: boolean): DocumentPage {
  const lines = page.lines.filter(({ isCode = false }) => isCode === areCodes);
  // The tables that a file declares are known by the very array of its lines.
  return lines.length === page.lines.length ? page : { ...page, lines };
}

interface Subject {
  image: ImageRef;
  document?: Pick<DocumentPages, 'ranges' | 'shown'>;
  /** What the user chose. What a model chose to look at does not bound its file. */
  isChosen: boolean;
}

/** This turn's pictures, or else the last that the conversation had. Each file comes once. */
function subjectsOf(state: TurnState, turn: Turn): Subject[] {
  const all = lastWithPictures(state, turn).flatMap((message) =>
    picturesOf(message).flatMap(({ picture: image, contents, document = contents && pagesOf(contents) }): Subject[] =>
      isWithheld(image) ? [] : [{ image, document, isChosen: message.role === 'user' }],
    ),
  );
  const isSame = (a: Subject, b: Subject): boolean =>
    b.isChosen ? a.image.id === b.image.id : a.image.sha256 === b.image.sha256;
  return all.filter((subject) => all.find((other) => isSame(other, subject)) === subject);
}

function pagesOf({ ranges, items }: SentContents): Subject['document'] {
  return { ranges, shown: items.flatMap(({ type, page }) => (type === 'passage' ? page : [])) };
}

async function readSubject(
  { image, document, isChosen }: Subject,
  { loader, signal, onProgress }: Turn,
  { depth = 'figures', matters }: PictureTextOptions,
): Promise<{ pages: DocumentPage[]; fault?: string; dropped: number }> {
  const pages: DocumentPage[] = [];
  let fault: string | undefined;
  let dropped = 0;
  try {
    const source = await loader.sourceOf(image, signal);
    const shown = document?.shown ?? [image.view.page ?? 1];
    const region: Region | undefined = isChosen ? image.view.region : undefined;
    const isWhole = source.isDocument && (document || !isChosen);
    const numbers = isWhole ? pagesWithin(await source.pageCount(), document?.ranges) : shown;
    const options = { depth, region, signal, onProgress, distrustsScanners: true };
    const video = image.keyFrames && (await source.video(signal));
    const results =
      image.keyFrames && video
        ? readFrames(source, video, timesWithin(image.keyFrames, MAX_FRAMES), options)
        : readPages(source, numbers, options);
    for await (const result of results) {
      fault ??= result.fault;
      if (!result.page?.lines.length) continue;
      const {
        number,
        page: { at, lines, by },
      } = result;
      const fromPixels = by !== 'file';
      const scannedOn = fromPixels ? await source.createdOn() : undefined;
      const page = { image: image.id, page: number, at, fromPixels, scannedOn, lines };
      if (numbers.length <= MAX_WHOLE_PAGES || shown.includes(number) || matters?.(page)) pages.push(page);
      else dropped++;
    }
  } catch (error) {
    if (!(error instanceof Unshowable)) throw error;
    fault = error.message;
  }
  return { pages, fault, dropped };
}
