// The timeline's lines. These shapes are public: `events --json` prints them, and notifications carry them.
import type { Failure } from '../base/errors.ts';
import type { Evidence } from '../extract/result.ts';
import type { Receipt } from '../media/receipt.ts';

export interface TimelineEvent {
  id: string;
  kind: 'event';
  watch: string;
  at: string;
  file?: string;
  contextId: string;
  text?: string;
  data?: unknown;
  evidence?: Evidence;
  /** The built-in model declined, and `guess` is what it said. */
  unsure?: true;
  guess?: string;
  images: Receipt[];
  error?: Failure;
}

export interface Gap {
  id: string;
  kind: 'gap';
  watch: string;
  at: string;
  /** Absent while it lasts. */
  until?: string;
  reason: string;
}

export type TimelineItem = TimelineEvent | Gap;
