// A list's lines from all of a table's files, as rows.
import type { JSX } from 'preact';
import { columnsOf, itemsOf, propertiesOf } from '../../fields.ts';
import { linesOf, needsLook } from '../../table/values.ts';
import { openOverlay } from '../state/route.ts';
import type { ThreadTable } from '../state/thread.ts';
import { Headings } from './headings.tsx';
import { LineCells } from './line-cells.tsx';
import { doubtfulFirst } from './order.ts';
import { Duplicate } from './pile-row.tsx';
import type { Spell } from './spelling.ts';
import { Status } from './status.tsx';

export function LineRows({ table, list, spell }: { table: ThreadTable; list: string; spell: Spell }): JSX.Element {
  const schema = itemsOf(propertiesOf(table.schema)[list]);
  return (
    <>
      <thead>
        <tr>
          <th scope="col">File</th>
          <Headings schema={schema} />
        </tr>
      </thead>
      {doubtfulFirst(table.rows).map((row, place) => {
        const whole = row.values.findLast(({ path }) => path[0] === list);
        const lines = linesOf(row.values, list);
        const open = (pointer?: string): void =>
          row.answer && openOverlay({ kind: 'checker', tableId: table.id, rowId: row.id, pointer });
        return (
          <tbody key={row.id}>
            {(lines.length ? lines : [[]]).map((line, i) => (
              <tr key={i}>
                <th
                  scope="row"
                  class={i ? 'repeated' : undefined}
                  data-marked={Boolean(!i && whole && needsLook(whole))}
                >
                  <button type="button" tabIndex={place || i ? -1 : 0} onClick={() => open(whole?.pointer)}>
                    <bdi>{row.name}</bdi>
                    {!i && <Duplicate row={row} />}
                    {!i && whole && needsLook(whole) && <Status value={whole} />}
                  </button>
                </th>
                {line.length ? (
                  <LineCells schema={schema} line={line} spell={spell} onChoose={({ pointer }) => open(pointer)} />
                ) : (
                  <td colSpan={columnsOf(schema).length} class="muted">
                    {whole ? 'No lines' : 'Not read'}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        );
      })}
    </>
  );
}
