import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import { markOf } from '../../../batch/values.ts';
import { doubtfulFirst, valuesOf } from '../state/blocks.ts';
import { downloadSheet } from '../state/download.ts';
import { openOverlay } from '../state/route.ts';
import type { ThreadTurn } from '../state/thread.ts';
import { Icon } from '../widgets/icon.tsx';

const DOWNLOADS = [
  ['csv', 'CSV'],
  ['xlsx', 'Workbook'],
] as const;

/** How far a table can be trusted, and its downloads. */
export function TableBar({ rows }: { rows: ThreadTurn[] }): JSX.Element {
  const marked = rows.flatMap((turn) => valuesOf(turn)).filter(markOf).length;
  const isRunning = rows.some(({ state }) => state === 'running');
  const check = (): void => openOverlay({ kind: 'checker', turnId: doubtfulFirst(rows)[0]?.id ?? '' });
  return (
    <header>
      <p role="status">{summaryOf(rows)}</p>
      {marked > 0 && (
        <button type="button" class="quiet check" onClick={check}>
          <Icon name="warning" />
          Check {count(marked, 'value')}
        </button>
      )}
      {!isRunning && (
        <span class="last row">
          {DOWNLOADS.map(([kind, name]) => (
            <button
              key={kind}
              type="button"
              class="quiet"
              aria-label={`Download as ${name}`}
              onClick={() => downloadSheet(rows, kind)}
            >
              <Icon name="download" />
              {name}
            </button>
          ))}
        </span>
      )}
    </header>
  );
}

function summaryOf(rows: ThreadTurn[]): string {
  const ended = rows.filter(({ state }) => state !== 'running');
  const failed = ended.filter(({ data }) => !data).length;
  if (ended.length < rows.length) return `${ended.length} of ${count(rows.length, 'file')} read`;
  const values = rows.flatMap((turn) => valuesOf(turn)).filter(({ value }) => value !== null);
  const found = values.filter(({ status }) => status === 'found').length;
  const unsure = rows.flatMap((turn) => valuesOf(turn)).filter((value) => value.unsure).length;
  const checked = rows.some(({ evidence }) => evidence)
    ? `${found} of ${count(values.length, 'value')} found in the print`
    : 'Not checked against the print';
  return [
    failed && `${failed} of ${count(rows.length, 'file')} failed`,
    values.length > 0 && checked,
    unsure && `${count(unsure, 'value')} unknown`,
  ]
    .filter(Boolean)
    .join(' · ');
}
