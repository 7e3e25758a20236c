// The receipts of the files inside a file, as the chat and the page show them. It runs in a browser too.
import { innerPath } from '../../files/inner-path.ts';
import type { EventOf, Step } from './steps.ts';

/** More receipts than this would push the answer out of sight. */
const MAX_UNFOLDED = 4;

export type ReceiptStep = EventOf<'receipt'>;

export interface Group {
  step: Step;
  /** For a receipt: those of the files inside its file, at any depth. */
  inner: ReceiptStep[];
}

export function grouped(steps: Step[]): Group[] {
  const groups: Group[] = [];
  for (const step of steps) {
    const isOuter = ({ step: outer }: Group): boolean =>
      outer.type === 'receipt' &&
      step.type === 'receipt' &&
      outer.receipt.source === step.receipt.source &&
      step.receipt.name.startsWith(innerPath(outer.receipt.name, ''));
    const group = groups.findLast(isOuter);
    if (group && step.type === 'receipt') group.inner.push(step);
    else groups.push({ step, inner: [] });
  }
  return groups;
}

/** Of many, those that went well may be folded away. One that was withheld, or has a note, never is. */
export function foldable(inner: ReceiptStep[]): ReceiptStep[] {
  const plain = inner.filter(({ receipt }) => receipt.status !== 'withheld' && !receipt.note);
  return plain.length > MAX_UNFOLDED ? plain : [];
}
