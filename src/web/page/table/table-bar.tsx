import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import type { SheetKind } from '../../api.ts';
import { needsLook } from '../../table/values.ts';
import { focusMessage } from '../composer/focus.ts';
import { downloadSheet } from '../state/download.ts';
import { openOverlay } from '../state/route.ts';
import { isSending } from '../state/sending.ts';
import { finish, isRowBusy, restOf } from '../state/table-actions.ts';
import type { ThreadRow, ThreadTable } from '../state/thread.ts';
import { Icon } from '../widgets/icon.tsx';

/** How far a table can be trusted, and what is left to do. */
export function TableBar({ table }: { table: ThreadTable }): JSX.Element {
  const values = table.rows.flatMap((row) => row.values);
  const marked = values.filter(needsLook).length;
  const { rows, files } = restOf(table);
  const unfinished = table.rows.some(isRowBusy) ? 0 : rows.length + files.length;
  const resume = (): void => {
    focusMessage();
    void finish(table);
  };
  return (
    <header>
      <p role="status">{summaryOf(table.rows)}</p>
      <span class="last row">
        {unfinished > 0 && (
          <button type="button" class="primary" aria-disabled={isSending.value || undefined} onClick={resume}>
            <Icon name="play" />
            Finish {count(unfinished, 'file')}
          </button>
        )}
        {/* The button stays when nothing is marked, so that the focus can return to it. */}
        {values.length > 0 && (
          <button
            type="button"
            class={marked ? 'framed check' : 'quiet'}
            onClick={() => openOverlay({ kind: 'checker', tableId: table.id })}
          >
            <Icon name={marked ? 'warning' : 'check'} />
            {marked ? `Check ${count(marked, 'value')}` : 'Look through'}
          </button>
        )}
      </span>
    </header>
  );
}

interface DownloadsProps {
  table: ThreadTable;
  /** The list whose lines the CSV has, in place of the files. */
  list?: string;
  /** The lists that get a button of their own. */
  alsoLists?: string[];
}

export function Downloads({ table, list, alsoLists = [] }: DownloadsProps): JSX.Element | null {
  if (table.rows.some(isRowBusy)) return null;
  const button = (kind: SheetKind, name: string, lines?: string): JSX.Element => (
    <button
      key={name}
      type="button"
      class="quiet"
      aria-label={`Download as ${name}`}
      onClick={() => downloadSheet(table.id, kind, lines)}
    >
      <Icon name="download" />
      {name}
    </button>
  );
  return (
    <span class="last row">
      {[list, ...alsoLists].map((lines) => button('csv', lines === undefined ? 'CSV' : `CSV of ${lines}`, lines))}
      {button('xlsx', 'Workbook')}
    </span>
  );
}

function summaryOf(rows: ThreadRow[]): string {
  const files = count(rows.length, 'file');
  const read = rows.filter(({ last }) => last?.data).length;
  if (rows.some(isRowBusy)) return `${read} of ${files} read`;
  const all = rows.flatMap((row) => row.values);
  const values = all.filter(({ value, kind, review }) => value !== null && kind !== 'list' && !review);
  const found = values.filter(({ status }) => status === 'found').length;
  const reviewed = all.filter(({ review }) => review).length;
  const unsure = all.filter((value) => value.unsure && !value.review).length;
  const duplicates = rows.filter(({ duplicateOf }) => duplicateOf !== undefined).length;
  const checked = rows.some(({ answer }) => answer?.evidence)
    ? `${found} of ${count(values.length, 'value')} found in the text`
    : 'Not checked against the text';
  return [
    read < rows.length && `${read} of ${files} read`,
    values.length > 0 && checked,
    reviewed && `${reviewed} checked by you`,
    unsure && `${count(unsure, 'value')} unknown`,
    duplicates && count(duplicates, 'duplicate'),
  ]
    .filter(Boolean)
    .join(' · ');
}
