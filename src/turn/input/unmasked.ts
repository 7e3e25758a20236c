// What a model that gets no secrets is given of turns that ran without masking. Their text has lost its layout, is cut,
// or is another model's retelling, so no rule can find a secret in it. Only what can be masked anew from its source stays.

import { type ImageRef, isWithheld } from '../../media/picture.ts';
import { type Content, type Message, mapPictures, notePart, type PicturePart } from '../../models/conversation.ts';
import { withOnly } from '../request/contents.ts';
import type { TurnRecord } from '../types.ts';
import type { Earlier } from './denied.ts';

const LEFT_OUT: Message = {
  role: 'assistant',
  parts: [notePart('This answer, and all text that was read for it, is left out, since it was not masked.')],
};

export function withoutUnmasked({ history, older, ...rest }: Earlier): Earlier {
  const withPicture = (id: string): TurnRecord | undefined => {
    const record = older?.withPicture(id);
    return record && maskable(record);
  };
  return { ...rest, history: history.map(maskable), older: older && { ...older, withPicture } };
}

/** The user's words and the files, as one message. */
function maskable(record: TurnRecord): TurnRecord {
  if (record.masked || !record.messages.length) return record;
  const parts = record.messages.flatMap((message, i) =>
    message.role === 'assistant' ? [] : message.parts.filter((part) => isKept(part, i === 0)),
  );
  const answer = record.messages.at(-1)?.role === 'assistant' && !record.error ? [LEFT_OUT] : [];
  const messages = [...mapPictures([{ role: 'user', parts }], withoutText), ...answer];
  return { ...record, messages, partialText: undefined };
}

function isKept(part: Content, isInQuestion: boolean): boolean {
  if (part.type === 'text') return isInQuestion && !part.path;
  return isWithheld(part.picture) ? isInQuestion : !isDrawnOver(part.picture);
}

/** These tools store a picture of their own making, in which a secret may be cut off from its label, or crossed by a mark. */
function isDrawnOver({ source }: ImageRef): boolean {
  return ['show_image', 'compare_images', 'ask_agent'].includes(source);
}

function withoutText({ description, print, ownText, document, contents, ...part }: PicturePart): PicturePart {
  return { ...part, document: document && { ...document, texts: [] }, contents: contents && withOnly(contents, []) };
}
