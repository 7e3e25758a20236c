// The user's message: its attachments admitted, and the files that its text names found.

import { formatLocalTime } from '../../base/format.ts';
import { TEXT } from '../../media/kinds/text.ts';
import { withhold } from '../../media/picture.ts';
import {
  type Content,
  imageRefsIn,
  notePart,
  picturePart,
  type TextPart,
  textPart,
} from '../../models/conversation.ts';
import type { Notice } from '../report/notice.ts';
import { type Commit, EMPTY_STATE, type Turn, type TurnState, withNotices, withUserParts } from '../state.ts';
import type { RequestPart } from '../types.ts';
import { admissionOf, admitWhole } from './admit.ts';
import { historyNotices, stillUnopened } from './history.ts';
import { distinct, type NamedFile, namedIn } from './named-files.ts';
import { isTyped, withNamelessText } from './nameless.ts';

/** The message that it adds starts with one part for each of the request's. */
export async function readQuestion(turn: Turn, commit: Commit): Promise<TurnState> {
  const { request, files, history } = turn;
  const parts = await Promise.all(request.parts.map((part) => admitPart(part, turn)));
  // Stored with the message, so that later prompts repeat it byte for byte.
  if (turn.sentAt) parts.push(notePart(`Sent on ${formatLocalTime(turn.sentAt)}`));
  commit({ ...EMPTY_STATE, messages: [{ role: 'user', parts }] });

  const attached = request.parts.flatMap((part) => (part.type === 'attachment' ? part.name : []));
  const earlier = imageRefsIn([...history.flatMap(({ messages }) => messages), { role: 'user', parts }]);
  const namedByPart = await Promise.all(
    request.parts.map((part) => (isTyped(part) ? namedIn(part.text, { files, attached, earlier }) : [])),
  );
  const named = distinct([...namedByPart.flat(), ...(await stillUnopened(turn))]);
  const state: TurnState = {
    ...EMPTY_STATE,
    messages: [{ role: 'user', parts: withNamelessText(parts, namedByPart) }],
    notices: [...historyNotices(turn), ...turn.deniedNotices],
  };
  return commit(
    turn.opensNamedFiles ? { ...state, unopened: named } : withNotGiven(state, named.filter(isOutsideFolder)),
  );
}

export function fileTextPart(name: string, content: string): TextPart {
  return { ...textPart(`[file ${name}]\n${content}`), nameless: `The file:\n${content}` };
}

async function admitPart(part: RequestPart, turn: Turn): Promise<Content> {
  if (part.type === 'text') return { ...textPart(part.text), nameless: part.nameless };
  const origin = { source: 'message', name: part.name };
  const admitted = await admitWhole(part, origin, admissionOf(turn));
  if (!part.url) return admitted;
  if (/^file:/i.test(part.url)) return { ...admitted, path: (await turn.files.locate(part.url)).path };
  // A camera that fails often answers in words.
  const isWords = admitted.picture.original?.mimeType === TEXT.mimeType;
  return isWords
    ? picturePart(withhold(origin, 'not-an-image', 'The server sent text, not a picture. Check the URL.'))
    : admitted;
}

/** Only a folder that is searched makes a named file one that can be found. */
function isOutsideFolder(file: NamedFile): boolean {
  return !('place' in file && file.place.found);
}

/** A question about a screenshot may well mention another path. That fails nothing, but model and user are told. */
function withNotGiven(state: TurnState, named: NamedFile[]): TurnState {
  const names = named.flatMap((file) => ('place' in file ? file.span.text : []));
  const notes = names.map((name) =>
    notePart(`${name} is only named here, and was not given. Do not guess its content.`),
  );
  const notices = names.map((name): Notice => ({ kind: 'only-named', name }));
  return withNotices(withUserParts(state, notes), notices);
}
