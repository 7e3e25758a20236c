import type { JSX } from 'preact';
import { markOf } from '../../../batch/values.ts';
import { needsLook, type Value } from '../../table/values.ts';
import { Icon } from '../widgets/icon.tsx';

/** Nothing for a value that the file's text cannot confirm. */
export function Status({ value }: { value: Value }): JSX.Element | null {
  const word = value.review ?? markOf(value) ?? (value.status === 'found' && 'found');
  if (!word) return null;
  return (
    <small class="status" data-marked={needsLook(value)}>
      <Icon name={needsLook(value) ? 'warning' : value.review === 'corrected' ? 'edit' : 'check'} />
      {word}
    </small>
  );
}
