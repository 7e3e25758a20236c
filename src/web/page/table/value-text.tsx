import type { JSX } from 'preact';
import type { CheckedValue } from '../../../batch/values.ts';

export function ValueText({ value: { value, unsure } }: { value: CheckedValue }): JSX.Element {
  // "Empty" would claim that the file has no such value.
  if (unsure) return <i class="muted">unknown</i>;
  return value === null || value === '' ? <i class="muted">empty</i> : <bdi>{String(value)}</bdi>;
}
