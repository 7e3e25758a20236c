import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import { markedFirst, markOf } from '../../../batch/values.ts';
import { valuesOf } from '../state/blocks.ts';
import { openOverlay } from '../state/route.ts';
import type { ThreadTurn } from '../state/thread.ts';
import { Status } from './status.tsx';
import { ValueText } from './value-text.tsx';

/** A list of rows is only counted here, and has the mark of the first of its values that has one. */
export function Cell({ turn, column }: { turn: ThreadTurn; column: string }): JSX.Element {
  const values = markedFirst(valuesOf(turn, column));
  const [first] = values;
  if (!first) return <td class="muted">none</td>;
  return (
    <td data-marked={Boolean(markOf(first))}>
      <button
        type="button"
        tabIndex={-1}
        title={first.detail ?? first.text}
        onClick={() => openOverlay({ kind: 'checker', turnId: turn.id, label: first.label })}
      >
        {first.label === column ? <ValueText value={first} /> : count(values.length, 'value')}
        {markOf(first) && <Status value={first} />}
      </button>
    </td>
  );
}
