import type { JSX } from 'preact';
import { openOverlay } from '../state/route.ts';

export function SetupLink(): JSX.Element {
  return (
    <button type="button" class="link" onClick={() => openOverlay({ kind: 'setup' })}>
      Find a stronger model
    </button>
  );
}
