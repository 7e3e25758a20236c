import { formatBytes } from '../../../base/format.ts';
import { formatSize } from '../../../image/geometry.ts';
import { describeOmissions } from '../../../media/omissions.ts';
import type { ImageFacts, SentReceipt } from '../../../media/receipt.ts';
import type { Shown } from '../../../turn/types.ts';

export function factsOf(facts: ImageFacts): string {
  const type = facts.mimeType.replace(/^.*\/(x-)?|\+xml$/g, '').toUpperCase();
  return `${type} · ${formatSize(facts)} · ${formatBytes(facts.bytes)}`;
}

/** What of the file the model did not get. Receipts from before omissions were stored have only their note. */
export function noteOf({ omissions, note }: SentReceipt): string | undefined {
  return omissions ? describeOmissions(omissions, 'page').join(' ') : note;
}

export function changesOf({ changes }: SentReceipt): string {
  return changes.join(', ').replace('-', ' ') || 'unchanged';
}

/** Office files, mail, ZIPs and text are read and not drawn, and so have no size. */
export function isDrawn({ receipt }: Shown): boolean {
  return Boolean(receipt.original?.width);
}
