import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Step } from '../../../turn/report/steps.ts';
import { columnsOf, filesIn } from '../../fields.ts';
import { unreadFields } from '../../table/table.ts';
import { openOverlay } from '../state/route.ts';
import { isUploading } from '../state/sending.ts';
import { isRowBusy, removeRow, replaceFile, retryRow } from '../state/table-actions.ts';
import { runningId, type ThreadRow, type ThreadTable } from '../state/thread.ts';
import { StepView } from '../thread/step.tsx';
import { isDrawn } from '../viewer/facts.ts';
import { describeSelection } from '../viewer/selection.ts';
import { FileButton } from '../widgets/file-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { Cell } from './cell.tsx';
import { focusNeighbour } from './move-in-table.ts';
import type { Spell } from './spelling.ts';

interface Props {
  table: ThreadTable;
  row: ThreadRow;
  problems: Step[];
  spell: Spell;
  isTabStop: boolean;
}

/** A file's values, and under them all that went wrong with it. */
export function PileRow({ table, row, problems, spell, isTabStop }: Props): JSX.Element {
  const { answer, last } = row;
  const turn = answer ?? last;
  const columns = columnsOf(table.schema);
  const unread = unreadFields(table, row);
  const name = [row.name, turn && describeSelection(filesIn(turn)[0]?.view)].filter(Boolean).join(', ');
  const shown = turn?.steps
    .filter((step) => step.type === 'receipt')
    .find((step) => step.receipt.status !== 'withheld' && isDrawn(step));
  const isBusy = isRowBusy(row);
  const nameButton = useRef<HTMLButtonElement>(null);
  const ids = { tableId: table.id, rowId: row.id };
  const replace = ([file]: File[]): void => {
    nameButton.current?.focus();
    if (file) void replaceFile(table, row, file);
  };
  const remove = ({ currentTarget }: JSX.TargetedEvent<HTMLButtonElement>): void => {
    // An answer may have been paid for and corrected.
    if (answer) openOverlay({ kind: 'remove-row', ...ids });
    else {
      focusNeighbour(currentTarget);
      void removeRow(table, row);
    }
  };
  return (
    <tbody>
      <tr>
        <th scope="row">
          <button
            ref={nameButton}
            type="button"
            title={shown && 'Compare what the model got with the original'}
            tabIndex={isTabStop ? 0 : -1}
            aria-disabled={!shown || undefined}
            onClick={() => shown && openOverlay({ kind: 'viewer', shown })}
          >
            <bdi>{name}</bdi>
            <Duplicate row={row} />
            {answer && answer !== last && <small>{isBusy ? stateOf(row) : 'earlier answer'}</small>}
          </button>
        </th>
        {answer ? (
          columns.map((column) =>
            unread.includes(column) ? (
              <td key={column} class="muted">
                <i>not read</i>
              </td>
            ) : (
              <Cell
                key={column}
                values={row.values.filter(({ path }) => path[0] === column)}
                spell={spell}
                onChoose={({ pointer }) => openOverlay({ kind: 'checker', ...ids, pointer })}
              />
            ),
          )
        ) : (
          <td colSpan={columns.length} class="unanswered">
            <span class="muted">{stateOf(row)}</span>{' '}
            {!isBusy && last?.error?.code !== 'canceled' && (
              <FileButton icon="attach" label="Replace" rowName={name} onChoose={replace} />
            )}
          </td>
        )}
        <td class="row-actions">
          <IconButton
            class="small"
            icon="retry"
            label={`Retry ${name}`}
            tabIndex={-1}
            isOff={isBusy || !last}
            onClick={() => retryRow(table, row)}
          />
          <IconButton
            class="small"
            icon="trash"
            label={`Remove ${name}`}
            tabIndex={-1}
            isOff={isBusy && !last}
            onClick={remove}
          />
        </td>
      </tr>
      {problems.length > 0 && (
        <tr>
          <td colSpan={columns.length + 2} class="problems">
            {problems.map((step) => (
              <StepView key={JSON.stringify(step)} step={step} />
            ))}
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function Duplicate({ row: { duplicateOf } }: { row: ThreadRow }): JSX.Element | null {
  if (duplicateOf === undefined) return null;
  return (
    <small class="status" data-marked="true">
      <Icon name="copy" />
      duplicate of {duplicateOf}
    </small>
  );
}

function stateOf({ last }: ThreadRow): string {
  if (!last) return isUploading.value ? 'Uploading…' : 'Not uploaded';
  if (last.state === 'running') return last.id === runningId.value ? 'Looking…' : 'Waiting…';
  return last.error?.code === 'canceled' ? 'Stopped' : 'No answer';
}
