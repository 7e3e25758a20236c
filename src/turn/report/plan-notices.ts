import { isWithheld } from '../../media/picture.ts';
import type { WithheldReceipt } from '../../media/receipt.ts';
import { picturesOf } from '../../models/conversation.ts';
import type { Plan } from '../request/plan.ts';
import { ownTextSent } from '../request/prompt.ts';
import type { TurnRecord } from '../types.ts';
import { type Notice, sameNotice } from './notice.ts';

/** A picture of an earlier turn gets no new receipt, so when it can no longer be sent, a notice says so once. */
export function earlierPictureNotices(plan: Plan, history: TurnRecord[]): Notice[] {
  const own = new Set(plan.current.flatMap(picturesOf));
  return [...plan.withheld].flatMap(([part, receipt]) => {
    if (own.has(part) || isWithheld(part.picture) || part.overBudget) return [];
    const { name, detail, password } = receipt;
    const notice: Notice = { kind: 'earlier-not-shown', name, detail, ...(password && { password }) };
    // A file may be unlocked and locked any number of times, so that is told each time.
    return !password && history.some((turn) => hasTold(turn, receipt, notice)) ? [] : notice;
  });
}

/** The receipt says that the picture was not shown. This says what the answer rests on instead. */
export function onlyTextNotices(plan: Plan): Notice[] {
  return plan.current.flatMap(picturesOf).flatMap((part): Notice[] => {
    const own = plan.withheld.has(part) && ownTextSent(part, plan);
    if (!own) return [];
    return [{ kind: 'only-text', name: part.picture.name, pages: own.texts.map(({ page }) => page), count: own.count }];
  });
}

function hasTold({ images, notices }: TurnRecord, { id, reason }: WithheldReceipt, notice: Notice): boolean {
  return (
    notices.some((told) => sameNotice(told, notice)) ||
    images.some((told) => told.id === id && told.status === 'withheld' && told.reason === reason)
  );
}
