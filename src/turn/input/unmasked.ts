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

export function withoutUnmasked({ history, older, ...rest }: Earlier): Earlier {
  const drawings = drawingsIn(history);
  const withPicture = (id: string): TurnRecord | undefined => {
    const record = older?.withPicture(id);
    return record && maskable(record, drawingsIn([...history, record]));
  };
  return { ...rest, history: history.map((it) => maskable(it, drawings)), older: older && { ...older, withPicture } };
}

/** Zooms are left out, since an old record does not say whether one is into a drawing or into an original. */
function drawingsIn(history: TurnRecord[]): Set<string> {
  const images = imageRefsIn(history.flatMap(({ messages }) => messages)).filter(
    ({ source }) => source !== 'view_image',
  );
  return new Set(images.flatMap(({ provenance, sha256 }) => (provenance === 'unmasked-drawing' ? sha256 : [])));
}

/** A drawing that was saved, and that a tool then opened by its path, is known by its hash. */
function asDrawing(part: PicturePart, drawings: Set<string>): PicturePart {
  const { picture } = part;
  if (isWithheld(picture) || picture.source === 'message' || !drawings.has(picture.sha256)) return part;
  return { ...part, picture: { ...picture, provenance: 'unmasked-drawing' } };
}

/** The user's words and the pictures, as one message. The loader withholds those that were drawn without masking. */
function maskable(record: TurnRecord, drawings: Set<string>): TurnRecord {
  if (record.masked || !record.messages.length) return record;
  const parts = record.messages.flatMap((message, i) =>
    message.role === 'assistant' ? [] : message.parts.filter((part) => isKept(part, i === 0)),
  );
  const answer = record.messages.at(-1)?.role === 'assistant' && !record.error ? [LEFT_OUT] : [];
  const messages = [
    ...mapPictures([{ role: 'user', parts }], (part) => asDrawing(withoutText(part), drawings)),
    ...answer,
  ];
  return { ...record, messages, partialText: undefined };
}

function isKept(part: Content, isInQuestion: boolean): boolean {
  return part.type === 'text' ? isInQuestion && !part.path : isInQuestion || !isWithheld(part.picture);
}

function withoutText({ description, print, ownText, document, contents, ...part }: PicturePart): PicturePart {
  return { ...part, document: document && { ...document, texts: [] }, contents: contents && withOnly(contents, []) };
}
