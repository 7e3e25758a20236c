// What of an Office file, a mail or an archive is not among its contents.
import { count } from '../base/format.ts';

/** Stored in receipts, so a part is never renamed. */
export interface LeftOut {
  kind: 'left-out';
  part: keyof typeof PARTS;
  count: number;
  /** Of the first few. */
  names?: string[];
}

const PARTS = {
  unopened: (amount: number) => `${count(amount, 'file')} inside did not fit into this question`,
};

export function describeLeftOut({ part, count, names = [] }: LeftOut): string {
  const more = names.length < count ? ', …' : '';
  return `${PARTS[part](count)}${names.length ? ` (${names.join(', ')}${more})` : ''}.`;
}
