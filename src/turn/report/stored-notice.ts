// Earlier formats of turns and ledgers stored a notice as its words. These are those words, so they never change.
import type { Notice } from './notice.ts';

/** Only the kinds that decide a sheet's row. */
const KINDS = new Map<string, Notice>([
  ['The answer was cut off at the limit on its length.', { kind: 'answer-stopped', reason: 'length' }],
  [
    'The answer was stopped because the model began to repeat itself.',
    { kind: 'answer-stopped', reason: 'repetition' },
  ],
  ['The server ended the answer before it was complete.', { kind: 'answer-stopped', reason: 'incomplete' }],
  ['The provider stopped the answer under its content policy.', { kind: 'answer-stopped', reason: 'refusal' }],
  ['Every value comes from the print, and the reader read all of that.', { kind: 'all-from-print' }],
]);

export function upgradeNotice(stored: Notice | string): Notice {
  return typeof stored === 'string' ? (KINDS.get(stored) ?? { kind: 'text', text: stored }) : stored;
}
