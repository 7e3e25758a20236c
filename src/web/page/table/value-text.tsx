import type { JSX } from 'preact';
import type { CheckedValue } from '../../../batch/values.ts';

export function ValueText({ value: { value } }: { value: CheckedValue }): JSX.Element {
  return value === null || value === '' ? <i class="muted">empty</i> : <bdi>{String(value)}</bdi>;
}
