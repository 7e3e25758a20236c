import type { JSX } from 'preact';
import { formatBytes } from '../../../base/format.ts';
import { runningId, type Turn } from '../state/thread.ts';

/** What a running turn is waiting for. */
export function Activity({ turn: { id, download } }: { turn: Turn }): JSX.Element {
  if (!download) {
    return (
      <p class="waiting" role="status">
        {id === runningId.value ? 'Looking…' : 'Waiting for its turn…'}
      </p>
    );
  }
  return (
    <label class="download">
      {download.label}
      {download.unit === 'bytes' && `: ${formatBytes(download.done)} of ${formatBytes(download.total)}`}
      <progress value={download.done} max={download.total} />
    </label>
  );
}
