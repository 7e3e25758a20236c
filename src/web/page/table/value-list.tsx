import type { ComponentChildren, JSX } from 'preact';
import { type CheckedValue, markOf } from '../../../batch/values.ts';
import { moveFocus } from '../widgets/move-focus.ts';
import { Status } from './status.tsx';
import { ValueText } from './value-text.tsx';

interface Props {
  values: CheckedValue[];
  chosen?: CheckedValue;
  onChoose(value: CheckedValue): void;
  /** Has the arrow keys choose as they move. */
  choosesOnFocus?: boolean;
  /** What stands under the chosen one. */
  children?: ComponentChildren;
}

/** One stop for Tab. The arrow keys move within it. */
export function ValueList({ values, chosen, onChoose, choosesOnFocus, children }: Props): JSX.Element {
  return (
    <ul class="values" aria-label="Values" onKeyDown={(event) => moveFocus(event, 'button')}>
      {values.map((value) => (
        <li key={value.label} data-marked={Boolean(markOf(value))}>
          <button
            type="button"
            tabIndex={value === (chosen ?? values[0]) ? 0 : -1}
            autofocus={value === chosen}
            aria-current={value === chosen}
            onClick={() => onChoose(value)}
            onFocus={() => choosesOnFocus && onChoose(value)}
          >
            <span class="muted">{value.label}</span>
            <ValueText value={value} />
            <Status value={value} />
            {markOf(value) && value.detail && <small class="note">{value.detail}</small>}
          </button>
          {value === chosen && children}
        </li>
      ))}
    </ul>
  );
}
