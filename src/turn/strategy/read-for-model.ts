// A small model misreads small text, so OCR reads it first.

import type { ParsedDocument } from '../../extract/document.ts';
import { tablesOverPages } from '../../media/lines/tables/index.ts';
import { markdownOf } from '../../media/lines/tables/written.ts';
import { isWithheld } from '../../media/picture.ts';
import { mapPictures, type PicturePart, picturesOf } from '../../models/conversation.ts';
import { Form } from '../answer/form.ts';
import { queryOf } from '../input/documents.ts';
import { readPictureText } from '../input/picture-text.ts';
import { type Turn, type TurnState, withNotices } from '../state.ts';
import { passagesFor } from './passages.ts';

/** The model sees a picture this small pixel for pixel. */
export const SMALL_EDGE = 512;
/** Fewer words are labels on a scene. Given as text, they lead the model to answer from them and not from what it sees. */
const MIN_WORDS = 25;

export async function readForModel(state: TurnState, turn: Turn): Promise<TurnState> {
  const { format, dryRun } = turn.request;
  const unread = state.messages.flatMap(picturesOf).filter(isWorthReading);
  if (dryRun || state.asked || (!format && !unread.length)) return state;

  const { documents, notices, isWhole } = await readPictureText(state, turn);
  const form = format && new Form(format.schema, documents, { isUnread: notices.length > 0, isWhole });
  const withText = (part: PicturePart): PicturePart => {
    // With every field settled, text would only cost time.
    if (form?.limits) return { ...part, print: '' };
    const document = documents.find(({ pages }) => pages[0]?.image === part.picture.id);
    return unread.includes(part) && document ? { ...part, print: textFor(document, queryOf(state, turn)) } : part;
  };
  return withNotices({ ...state, form, messages: mapPictures(state.messages, withText) }, notices);
}

/** A document has its text already. */
function isWorthReading({ picture, document }: PicturePart): boolean {
  return !isWithheld(picture) && !document && Math.max(picture.original.width, picture.original.height) > SMALL_EDGE;
}

function textFor({ pages }: ParsedDocument, question: string): string {
  // Most of a frame's lines were in an earlier frame too.
  const seen = new Set<string>();
  const tablesOn = tablesOverPages();
  const plain = pages.map(({ page, at, lines }) => {
    const fresh = at === undefined ? lines : lines.filter(({ text }) => !seen.has(text) && seen.add(text));
    return { page, text: markdownOf(fresh, tablesOn({ page, at, lines: fresh })) };
  });
  const words = plain.reduce((sum, { text }) => sum + (text.match(/\p{L}{2,}/gu)?.length ?? 0), 0);
  return words < MIN_WORDS
    ? ''
    : passagesFor(plain, question)
        .map(({ text }) => text)
        .join('\n');
}
