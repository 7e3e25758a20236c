// A look's result while its notices are still typed. The interfaces word them.
import { type Notice, noticeText } from '../turn/report/notice.ts';
import type { TurnRecord } from '../turn/types.ts';
import type { Answered, LookResult, Unanswered } from './result.ts';

export type RawAnswer = Omit<Answered, 'notices'> & { notices?: Notice[] };
export type RawResult = RawAnswer | Unanswered;

export function rawResultOf(record: TurnRecord, answer: unknown, model: string): RawResult {
  const { unsure, guess, evidence, searched, sources, images, usage, notices, error } = record;
  if (error) return { error, images };
  return {
    answer,
    ...(unsure && { unsure, guess }),
    ...(evidence && { evidence }),
    ...(searched && { searched }),
    ...(sources && { sources }),
    images,
    model,
    usage,
    ...(notices.length > 0 && { notices }),
  };
}

export function worded(result: RawResult): LookResult {
  if (result.error) return result;
  const { notices, ...answer } = result;
  return notices ? { ...answer, notices: notices.map(noticeText) } : answer;
}
