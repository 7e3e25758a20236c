import type { JSX } from 'preact';
import { listsOf } from '../../fields.ts';
import { openOverlay } from '../state/route.ts';
import type { ThreadTable } from '../state/thread.ts';
import { spellingOf } from './spelling.ts';
import { Downloads, TableBar } from './table-bar.tsx';
import { ValueList } from './value-list.tsx';

/** The fields of one answer. */
export function Record({ table }: { table: ThreadTable }): JSX.Element {
  const { id: rowId, values = [] } = table.rows[0] ?? {};
  return (
    <section class="table" aria-label="Fields">
      <TableBar table={table} />
      <ValueList
        schema={table.schema}
        values={values}
        spell={spellingOf(values)}
        onChoose={({ pointer }) => openOverlay({ kind: 'checker', tableId: table.id, rowId, pointer })}
      />
      <footer>
        <Downloads table={table} alsoLists={listsOf(table.schema)} />
      </footer>
    </section>
  );
}
