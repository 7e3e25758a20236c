import type { JSX } from 'preact';
import type { Value } from '../../table/values.ts';
import type { Spell } from './spelling.ts';

export function ValueText({ value, spell }: { value: Value; spell: Spell }): JSX.Element {
  // "Empty" would claim that the file has no such value.
  if (value.unsure && !value.review) return <i class="muted">unknown</i>;
  return spell(value) ? <bdi>{spell(value)}</bdi> : <i class="muted">empty</i>;
}
