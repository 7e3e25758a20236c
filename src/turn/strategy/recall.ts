// Asked about "this picture", a small model answers from an earlier one as readily as from the new one. So for it,
// a new picture starts the conversation afresh, unless a question refers to those before it.

import { isWithheld } from '../../media/picture.ts';
import { type Message, picturesOf } from '../../models/conversation.ts';
import { refersToEarlier } from '../decline/intent.ts';
import { wordsOfQuestion } from '../input/nameless.ts';

/** `earlier` has the messages of each turn. */
export function recalledTurns(earlier: Message[][], current: Message[]): Message[][] {
  const refersBack = (messages: Message[]): boolean => refersToEarlier(wordsOfQuestion({ messages }));
  if (refersBack(current)) return earlier;
  const turns = [...earlier, current];
  const start = turns.findLastIndex((turn) => hasNewPicture(turn) && !refersBack(turn));
  return start > turns.findIndex(hasNewPicture) ? earlier.slice(start) : earlier;
}

function hasNewPicture(messages: Message[]): boolean {
  return messages
    .flatMap(picturesOf)
    .some(({ picture, document, contents }) => !isWithheld(picture) && !(document ?? contents)?.isFollowUp);
}
