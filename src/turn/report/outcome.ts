import type { TurnRecord } from '../types.ts';
import { noticeText } from './notice.ts';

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
}

export function outcomeOf(record: TurnRecord): Outcome {
  const { text, unsure, guess, partialText, data, evidence, searched, sources, images, usage, notices, error } = record;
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
    usage,
    notices: notices.map(noticeText),
    error,
  };
}
