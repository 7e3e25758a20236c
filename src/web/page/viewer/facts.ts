import { formatBytes } from '../../../base/format.ts';
import { formatSize } from '../../../vision/geometry.ts';
import type { ImageFacts, SentReceipt } from '../../../vision/receipt.ts';

export function factsOf(facts: ImageFacts): string {
  const type = facts.mimeType.replace(/^.*\/(x-)?|\+xml$/g, '').toUpperCase();
  return `${type} · ${formatSize(facts)} · ${formatBytes(facts.bytes)}`;
}

export function changesOf({ changes }: SentReceipt): string {
  return changes.join(', ').replace('-', ' ') || 'unchanged';
}
