// For a model without vision: the text that a file itself has on a page that a tool showed, or in a region of it.
// A document that is asked about whole gets its text in documents.ts.

import { Unshowable } from '../../image/unshowable.ts';
import type { PageExcerpt } from '../../media/join-pages.ts';
import { markdownOf } from '../../media/lines/tables/written.ts';
import { type ImageRef, isWithheld } from '../../media/picture.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { mapPictures, type PicturePart, picturesOf } from '../../models/conversation.ts';
import { textRoom } from '../request/context.ts';
import { textsWithin } from '../request/document-shares.ts';
import type { Turn, TurnState } from '../state.ts';

export async function withOwnText(state: TurnState, turn: Turn, traits: Traits): Promise<TurnState> {
  const unread = state.messages
    .flatMap(picturesOf)
    .filter(({ document, ownText, contents }) => !document && !ownText && !contents);
  const read = new Map<PicturePart, PicturePart>();
  for (const part of unread) {
    if (isWithheld(part.picture) || part.picture.keyFrames) continue;
    const own = await ownTextOf(part.picture, turn);
    if (!own) continue;
    const [excerpt] = textsWithin([own.excerpt], Math.floor(textRoom(traits) / unread.length));
    if (excerpt) read.set(part, { ...part, ownText: { count: own.count, texts: [excerpt] } });
  }
  return read.size ? { ...state, messages: mapPictures(state.messages, (part) => read.get(part) ?? part) } : state;
}

async function ownTextOf(
  image: ImageRef,
  { loader, signal }: Turn,
): Promise<{ count: number; excerpt: PageExcerpt } | undefined> {
  const { page = 1, region } = image.view;
  try {
    const source = await loader.sourceOf(image, signal);
    if (!source.isDocument) return undefined;
    const { readPage } = await import('../../text/read-page.ts');
    const text = markdownOf((await readPage(source, page, { depth: 'none', region, signal })).lines);
    if (!text) return undefined;
    return { count: await source.pageCount(), excerpt: { page, text, ...(region && { isPart: true }) } };
  } catch (error) {
    // The picture is withheld in any case, and its receipt says so.
    if (error instanceof Unshowable) return undefined;
    throw error;
  }
}
