import type { TurnRecord } from '../types.ts';
import { noticeText } from './notice.ts';

/** What scripts get of a turn. Its notices are words. */
export interface Outcome
  extends Pick<TurnRecord, 'text' | 'partialText' | 'data' | 'evidence' | 'images' | 'usage' | 'error'> {
  notices: string[];
}

export function outcomeOf({ text, partialText, data, evidence, images, usage, notices, error }: TurnRecord): Outcome {
  return { text, partialText, data, evidence, images, usage, notices: notices.map(noticeText), error };
}
