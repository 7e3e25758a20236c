import type { JSX } from 'preact';
import { markedFirst } from '../../../batch/values.ts';
import { valuesOf } from '../state/blocks.ts';
import { openOverlay } from '../state/route.ts';
import type { ThreadTurn } from '../state/thread.ts';
import { TableBar } from './table-bar.tsx';
import { ValueList } from './value-list.tsx';

/** The fields of one answer. */
export function Record({ turn }: { turn: ThreadTurn }): JSX.Element {
  return (
    <section class="table" aria-label="Fields">
      <TableBar rows={[turn]} />
      <ValueList
        values={markedFirst(valuesOf(turn))}
        onChoose={({ label }) => openOverlay({ kind: 'checker', turnId: turn.id, label })}
      />
    </section>
  );
}
