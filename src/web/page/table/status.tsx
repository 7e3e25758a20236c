import type { JSX } from 'preact';
import { type CheckedValue, markOf } from '../../../batch/values.ts';
import { Icon } from '../widgets/icon.tsx';

/** Nothing for a value that print cannot confirm. */
export function Status({ value }: { value: CheckedValue }): JSX.Element | null {
  const mark = markOf(value);
  if (!mark && value.status !== 'found') return null;
  return (
    <small class="status" data-marked={Boolean(mark)}>
      <Icon name={mark ? 'warning' : 'check'} />
      {mark ?? 'found'}
    </small>
  );
}
