// Writes a turn's state down as the record that is stored and reported.

import type { Failure } from '../../base/errors.ts';
import type { Evidence } from '../../extract/result.ts';
import { isFilePart, type Message, picturesOf } from '../../models/conversation.ts';
import { unopenedPictures } from '../input/open-named.ts';
import type { Turn, TurnState } from '../state.ts';
import type { TurnRecord } from '../types.ts';
import { notShownText } from './notice.ts';
import { listReceipts, withoutReady } from './receipts.ts';

/** Without an `error`, and before there is an answer, it is a snapshot of a turn that still runs. */
export function recordOf(state: TurnState, { request, history, model }: Turn, error?: Failure): TurnRecord {
  const { answer, messages, notices, usage, adjustments } = state;
  const images = listReceipts(messages, state.receipts);
  const unopened = unopenedPictures(state);
  const record: TurnRecord = {
    text: answer?.text ?? '',
    data: answer?.data,
    evidence: answer?.evidence && withoutGridBoxes(answer.evidence, [...history, state], state),
    searched: state.searched,
    sources: answer?.sources,
    unsure: answer?.guess === undefined ? undefined : true,
    guess: answer?.guess,
    partialText: state.partialText || undefined,
    images,
    notices,
    usage,
    messages,
    refusedImages: adjustments.refusedImages,
    missing: answer?.missing ?? missingIn(state),
    delivered: state.gotFile || images.some(({ status }) => status === 'delivered' || status === 'described'),
    unopened: unopened.length ? unopened : undefined,
    excluded: state.excluded || undefined,
    excludesFailed: (adjustments.excludesFailed && state.replies > 0) || undefined,
    masked: model.capabilities.traits.redacts || undefined,
    replacesLast: request.isRetry || undefined,
  };
  if (!error) return record;
  // Beside a withheld picture that stopped the turn before any request, a good one is still ready.
  return error.code === 'image-withheld' && !state.asked ? { ...record, error } : failedWith(record, error);
}

/** The text of a file that is not drawn is set on a grid, whose boxes mean nothing to a user. */
function withoutGridBoxes(evidence: Evidence, turns: { messages: Message[] }[], { searches }: TurnState): Evidence {
  const files = turns.flatMap(({ messages }) => messages.flatMap(picturesOf).filter(isFilePart));
  const found = searches.flatMap(({ pages }) => pages).filter(({ isDrawn }) => !isDrawn);
  const ids = new Set<string | undefined>([
    ...files.map(({ picture }) => picture.id),
    ...found.map(({ file }) => file),
  ]);
  return Object.fromEntries(
    Object.entries(evidence).map(([pointer, it]) => [pointer, ids.has(it.image) ? { ...it, box: undefined } : it]),
  );
}

/** The record of a turn that ends with `error` at this point. */
export function failedWith(record: TurnRecord, error: Failure): TurnRecord {
  const partialText = record.partialText || (!record.unsure && record.text) || undefined;
  return {
    ...record,
    text: '',
    data: undefined,
    evidence: undefined,
    sources: undefined,
    unsure: undefined,
    guess: undefined,
    partialText,
    error,
    images: withoutReady(record.images),
  };
}

/** A line for each picture or file that the user meant the model to get, and it did not. */
export function missingIn({ withheld, notices }: TurnState): string | undefined {
  const files = notices.filter((notice) => notice.kind === 'file-not-shown');
  return [...withheld, ...files].map(notShownText).join('\n') || undefined;
}
