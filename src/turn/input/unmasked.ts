// What a model that gets no secrets is given of turns that ran without masking. Their text has lost its layout, is cut,
// or is another model's retelling, so no rule can find a secret in it. Only what can be masked anew from its source stays.

import { isWithheld } from '../../media/picture.ts';
import {
  type Content,
  imageRefsIn,
  type Message,
  mapPictures,
  notePart,
  type PicturePart,
} from '../../models/conversation.ts';
import { withOnly } from '../request/contents.ts';
import type { TurnRecord } from '../types.ts';
import type { Earlier } from './denied.ts';

const LEFT_OUT: Message = {
  role: 'assistant',
  parts: [notePart('This answer, and all text that was read for it, is left out, since it was not masked.')],
};
/** These tools store a picture of their own making, in which a secret may be cut off from its label, or crossed by a mark. */
const DRAWING_TOOLS = ['show_image', 'compare_images', 'ask_agent'];

export function withoutUnmasked({ history, older, ...rest }: Earlier): Earlier {
  const drawings = drawingsIn(history);
  const withPicture = (id: string): TurnRecord | undefined => {
    const record = older?.withPicture(id);
    return record && maskable(record, drawingsIn([...history, record]));
  };
  return { ...rest, history: history.map((it) => maskable(it, drawings)), older: older && { ...older, withPicture } };
}

/** By hash, since a zoom into a drawing has another source and id. */
function drawingsIn(records: TurnRecord[]): Set<string> {
  const images = imageRefsIn(records.flatMap(({ masked, messages }) => (masked ? [] : messages)));
  return new Set(images.flatMap(({ source, sha256 }) => (DRAWING_TOOLS.includes(source) ? sha256 : [])));
}

/** The user's words and the files, as one message. */
function maskable(record: TurnRecord, drawings: Set<string>): TurnRecord {
  if (record.masked || !record.messages.length) return record;
  const parts = record.messages.flatMap((message, i) =>
    message.role === 'assistant' ? [] : message.parts.filter((part) => isKept(part, i === 0, drawings)),
  );
  const answer = record.messages.at(-1)?.role === 'assistant' && !record.error ? [LEFT_OUT] : [];
  const messages = [...mapPictures([{ role: 'user', parts }], withoutText), ...answer];
  return { ...record, messages, partialText: undefined };
}

function isKept(part: Content, isInQuestion: boolean, drawings: Set<string>): boolean {
  if (part.type === 'text') return isInQuestion && !part.path;
  const { picture } = part;
  if (isWithheld(picture)) return isInQuestion;
  // Another agent may send back the very file that the user attached.
  return picture.source === 'message' || !drawings.has(picture.sha256);
}

function withoutText({ description, print, ownText, document, contents, ...part }: PicturePart): PicturePart {
  return { ...part, document: document && { ...document, texts: [] }, contents: contents && withOnly(contents, []) };
}
