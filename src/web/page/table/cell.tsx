import type { JSX } from 'preact';
import { needsLook, type Value } from '../../table/values.ts';
import type { Spell } from './spelling.ts';
import { Status } from './status.tsx';
import { ValueText } from './value-text.tsx';

interface Props {
  /** One value, or those of a list with the list's own last. */
  values: Value[];
  spell: Spell;
  chosen?: Value;
  onChoose(value: Value): void;
}

/** A list is only counted here, and has the mark of the first of its values that needs a look. */
export function Cell({ values, spell, chosen, onChoose }: Props): JSX.Element {
  const own = values.at(-1);
  if (!own) return <td />;
  const notable =
    values.find(needsLook) ??
    values.find(({ review }) => review === 'corrected') ??
    values.find(({ review }) => review);
  return (
    <td data-marked={values.some(needsLook)} data-kind={own.kind}>
      <button
        type="button"
        tabIndex={-1}
        title={notable?.detail ?? own.text}
        aria-current={own === chosen || undefined}
        onClick={() => onChoose(notable ?? own)}
      >
        <ValueText value={own} spell={spell} />
        {notable && <Status value={notable} />}
      </button>
    </td>
  );
}
