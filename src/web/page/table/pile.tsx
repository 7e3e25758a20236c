// Files that were asked the same fields, as one table.
import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import { columnsOf } from '../../fields.ts';
import { focusMessage } from '../composer/focus.ts';
import { addRows, edit } from '../state/asking.ts';
import { doubtfulFirst } from '../state/blocks.ts';
import { runningId, type ThreadTurn } from '../state/thread.ts';
import { Activity } from '../thread/activity.tsx';
import { AskStronger } from '../thread/ask-stronger.tsx';
import { Question } from '../thread/question.tsx';
import { StepView } from '../thread/step.tsx';
import { FileButton } from '../widgets/file-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { moveInTable } from './move-in-table.ts';
import { isAboutAll, PileRow } from './pile-row.tsx';
import { TableBar } from './table-bar.tsx';

export function Pile({ rows }: { rows: ThreadTurn[] }): JSX.Element | null {
  const [first] = rows;
  if (!first) return null;
  const columns = columnsOf(first.schema);
  const notices = new Map(rows.flatMap(({ steps }) => steps.filter(isAboutAll)).map((it) => [JSON.stringify(it), it]));
  const downloading = rows.find(({ id, download }) => id === runningId.value && download);
  const change = (): void => {
    focusMessage();
    edit(first, rows);
  };
  return (
    <article>
      <Question turn={first} summary={count(rows.length, 'file')} />
      <section class="table" aria-label="Table">
        <TableBar rows={rows} />
        <div class="cells">
          <table onKeyDown={moveInTable}>
            <thead>
              <tr>
                {['File', ...columns].map((column) => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
                <td />
              </tr>
            </thead>
            {doubtfulFirst(rows).map((turn, i) => (
              <PileRow key={turn.id} turn={turn} isTabStop={i === 0} />
            ))}
          </table>
        </div>
      </section>
      {[...notices].map(([key, step]) => (
        <StepView key={key} step={step} />
      ))}
      {downloading && <Activity turn={downloading} />}
      <AskStronger turns={rows} />
      <div class="actions">
        <FileButton icon="plus" label="Add files" onChoose={(files) => addRows(first, files)} />
        <button type="button" class="quiet" onClick={change}>
          <Icon name="edit" />
          Change the fields
        </button>
      </div>
    </article>
  );
}
