// Cuts the new documents and videos of a request down to their share of its pictures and its text.

import { byteCap } from '../../media/budget.ts';
import type { PageExcerpt } from '../../media/join-pages.ts';
import { isWithheld } from '../../media/picture.ts';
import { pagesInContext, type Traits } from '../../models/capabilities/providers.ts';
import { type Message, mapPictures, type PicturePart, picturesOf } from '../../models/conversation.ts';
import { rankedPassages, withOnly } from './contents.ts';
import { textRoom } from './context.ts';

/** The label and the JSON around a page's text. */
const PAGE_BYTES = 40;

/** Gives copies of the pictures' parts. Short documents stay whole, and the long ones share what is left. */
export function withinShares(messages: Message[], traits: Traits): Message[] {
  const pictures = messages.flatMap(picturesOf).filter(({ contents }) => !contents);
  const wanted = pictures.flatMap((part) => part.document?.shown.length ?? framesOf(part) ?? []);
  const slots = pagesInContext(traits) - (pictures.length - wanted.length);
  const room = Math.min(textRoom(traits), traits.maxRequestBytes / 4);
  const mostShown = byteCap(wanted, slots);
  const mostBytes = byteCap(textSizes(messages), room) ?? room;
  return mapPictures(messages, (part) => {
    const frames = framesOf(part);
    if (frames) return { ...part, maxFrames: Math.max(1, Math.min(frames, mostShown ?? frames)) };
    if (part.contents)
      return { ...part, contents: withOnly(part.contents, textsWithin(rankedPassages(part.contents), mostBytes)) };
    if (!part.document) return { ...part };
    const shown = part.document.shown.slice(0, mostShown && Math.max(1, mostShown));
    return { ...part, document: { ...part.document, shown, texts: textsWithin(part.document.texts, mostBytes) } };
  });
}

/** The bytes of text that each document and file has. */
export function textSizes(messages: Message[]): number[] {
  return messages.flatMap(picturesOf).flatMap(({ document, contents }) => {
    const texts = contents ? rankedPassages(contents) : document?.texts;
    return texts ? bytesOfTexts(texts) : [];
  });
}

function framesOf({ picture }: PicturePart): number | undefined {
  return isWithheld(picture) ? undefined : picture.keyFrames?.times.length;
}

/** The first of them that fit. Only when not even one does is it cut. */
export function textsWithin(texts: PageExcerpt[], maxBytes: number): PageExcerpt[] {
  let room = maxBytes;
  const firstOver = texts.findIndex((excerpt) => {
    room -= bytesOfTexts([excerpt]);
    return room < 0;
  });
  const [first] = texts;
  if (firstOver !== 0 || !first) return firstOver < 0 ? texts : texts.slice(0, firstOver);
  const start = Buffer.from(first.text).subarray(0, Math.max(0, maxBytes - PAGE_BYTES));
  return [{ page: first.page, text: new TextDecoder().decode(start, { stream: true }), isPart: true }];
}

function bytesOfTexts(texts: PageExcerpt[]): number {
  return texts.reduce((sum, { text }) => sum + Buffer.byteLength(text) + PAGE_BYTES, 0);
}
