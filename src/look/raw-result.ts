// A look's result while its notices are still typed. The interfaces word them.
import { type Notice, noticeText } from '../turn/report/notice.ts';
import type { Answered, LookResult, Unanswered } from './result.ts';

export type RawAnswer = Omit<Answered, 'notices'> & { notices?: Notice[] };
export type RawResult = RawAnswer | Unanswered;

export function worded(result: RawResult): LookResult {
  if (result.error) return result;
  const { notices, ...answer } = result;
  return notices ? { ...answer, notices: notices.map(noticeText) } : answer;
}
