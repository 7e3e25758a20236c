import type { JSX } from 'preact';
import { runningId, type ThreadTurn } from '../state/thread.ts';
import { Download } from '../widgets/download.tsx';

/** What a running turn is waiting for. */
export function Activity({ turn: { id, download } }: { turn: ThreadTurn }): JSX.Element {
  if (!download) {
    return (
      <p class="waiting" role="status">
        {id === runningId.value ? 'Looking…' : 'Waiting for its turn…'}
      </p>
    );
  }
  return <Download progress={download} />;
}
