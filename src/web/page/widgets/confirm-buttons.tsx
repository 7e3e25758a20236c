import type { JSX } from 'preact';
import { closeOverlay } from '../state/route.ts';

/** Ends a dialog that asks before something is deleted for good. */
export function ConfirmButtons({ label, onConfirm }: { label: string; onConfirm(): void }): JSX.Element {
  return (
    <div class="row">
      <button type="button" class="primary danger" onClick={onConfirm}>
        {label}
      </button>
      <button type="button" class="framed" onClick={closeOverlay}>
        Keep it
      </button>
    </div>
  );
}
