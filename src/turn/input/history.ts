// What the model is reminded of: the earlier turns as messages, those that ended badly too.

import type { ImageRef } from '../../media/picture.ts';
import { callsOf, imageRefsIn, type Message, notePart, textPart } from '../../models/conversation.ts';
import type { Notice } from '../report/notice.ts';
import type { Turn, TurnState } from '../state.ts';
import type { TurnRecord } from '../types.ts';
import type { NamedFile } from './named-files.ts';

const EXCLUDED: Message[] = [
  { role: 'user', parts: [notePart('An earlier message is left out here, since it could not be answered.')] },
];
const NO_RESULT = 'The turn ended during this call, so it is not known whether it ran.';

/** Each earlier turn's messages. With `excludesFailed`, the failed turns just before this one become notes. */
export function earlierMessages({ history, request, strategy }: Turn, excludesFailed = false): Message[][] {
  const turns: Message[][] = [];
  let isReplaced = Boolean(request.isRetry);
  let isBlamed = excludesFailed;
  for (const record of history.toReversed()) {
    isBlamed &&= Boolean(record.error);
    if (!isReplaced && wasForModel(record) && strategy.remembers(record)) {
      turns.push(record.excluded || isBlamed ? EXCLUDED : messagesOf(record));
    }
    isReplaced = Boolean(record.replacesLast);
    isBlamed ||= Boolean(record.excludesFailed);
  }
  return turns.reverse();
}

/** The messages of this turn if it has a sound picture, or else those of the last turn that had one. */
export function lastWithPictures(state: TurnState, { history }: Turn): Message[] {
  return [...history, state].findLast(({ messages }) => imageRefsIn(messages).length)?.messages ?? [];
}

/** The failed turns since the last answer that are still in the prompt. No server has accepted all of them. */
export function lastFailed({ history, request }: Turn): TurnRecord[] {
  const failed = history.slice(history.findLastIndex(({ error }) => !error) + 1);
  const isReplaced = (i: number): boolean => Boolean(failed[i + 1] ? failed[i + 1]?.replacesLast : request.isRetry);
  return failed.filter((record, i) => !record.excluded && !isReplaced(i) && wasForModel(record));
}

/** Their pictures that the model has not seen. They get a receipt in the turn that delivers them. */
export function undelivered(turn: Turn): ImageRef[] {
  return lastFailed(turn).flatMap(({ messages, images }) => {
    const lost = images.filter((receipt) => receipt.status === 'withheld' && receipt.reason === 'turn-failed');
    return imageRefsIn(messages).filter(({ id }) => lost.some((receipt) => receipt.id === id));
  });
}

/** The pictures that the last failed question named. "Try again" must not be answered from their names. */
export function stillUnopened(turn: Turn): Promise<NamedFile[]> {
  const paths = lastFailed(turn).at(-1)?.unopened ?? [];
  return Promise.all(
    paths.map(async (text) => ({
      is: 'picture' as const,
      span: { start: 0, end: 0, text },
      place: await turn.files.locate(text),
    })),
  );
}

export function historyNotices({ history, request, model }: Turn): Notice[] {
  const notices: Notice[] = history.at(-1)?.excluded && !request.isRetry ? [{ kind: 'earlier-excluded' }] : [];
  // Any masked turn has told of those before it.
  const last = history.slice(0, request.isRetry ? -1 : undefined).findLast(wasForModel);
  if (model.capabilities.traits.redacts && last && !last.masked) notices.push({ kind: 'earlier-unmasked' });
  return notices;
}

/** False for a turn that never began, or that mur answered without calling the model. */
function wasForModel({ messages, error, unsure }: TurnRecord): boolean {
  return error || unsure ? messages.length > 0 : messages.at(-1)?.role === 'assistant';
}

function messagesOf({ messages, error, partialText, unsure }: TurnRecord): Message[] {
  if (unsure) return [...messages, { role: 'user', parts: [notePart('That question was not answered.')] }];
  if (!error) return messages;
  const last = messages.at(-1);
  // Every API wants a result for each call.
  const results = (last?.role === 'assistant' ? callsOf(last) : []).map(
    ({ id }): Message => ({ role: 'tool', callId: id, isError: true, parts: [textPart(NO_RESULT)] }),
  );
  const partial: Message[] = partialText ? [{ role: 'assistant', parts: [textPart(partialText)] }] : [];
  const ending = error.code === 'canceled' ? 'The user stopped that turn' : 'That turn failed';
  const note = notePart(`${ending} before it was ${partialText ? 'fully ' : ''}answered.`);
  return [...messages, ...results, ...partial, { role: 'user', parts: [note] }];
}
