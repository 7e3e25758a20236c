import type { JSX } from 'preact';
import { formatBytes } from '../../../base/format.ts';
import type { Progress } from '../../../base/progress.ts';

export function Download({ progress }: { progress: Extract<Progress, { type: 'progress' }> }): JSX.Element {
  const { label, unit, done, total } = progress;
  return (
    <label class="download">
      {label}
      {unit === 'bytes' && `: ${formatBytes(done)} of ${formatBytes(total)}`}
      <progress value={done} max={total} />
    </label>
  );
}
