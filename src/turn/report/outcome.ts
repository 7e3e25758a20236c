import type { Output } from '../../media/output.ts';
import type { TurnRecord } from '../types.ts';
import { noticeText } from './notice.ts';
import { outputsIn } from './outputs.ts';

type Kept =
  | 'text'
  | 'unsure'
  | 'guess'
  | 'partialText'
  | 'data'
  | 'evidence'
  | 'searched'
  | 'sources'
  | 'images'
  | 'usage'
  | 'error';

/** What scripts get of a turn. Its notices are words. */
export interface Outcome extends Pick<TurnRecord, Kept> {
  notices: string[];
  /** Absent when the model showed none. */
  outputs?: Output[];
}

export function outcomeOf(record: TurnRecord): Outcome {
  const { text, unsure, guess, partialText, data, evidence, searched, sources, images, usage, notices, error } = record;
  const outputs = outputsIn(record.messages);
  return {
    text,
    unsure,
    guess,
    partialText,
    data,
    evidence,
    searched,
    sources,
    images,
    outputs: outputs.length ? outputs : undefined,
    usage,
    notices: notices.map(noticeText),
    error,
  };
}
