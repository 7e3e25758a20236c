// Each value of a table beside the page that it came from, to be confirmed or corrected, file after file.

import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { count } from '../../../base/format.ts';
import type { Shown } from '../../../turn/types.ts';
import { needsLook, type Value } from '../../table/values.ts';
import { closeOverlay, openOverlay } from '../state/route.ts';
import { type ThreadRow, type ThreadTable, type ThreadTurn, tables, turns } from '../state/thread.ts';
import { isDrawn } from '../viewer/facts.ts';
import { Pane } from '../viewer/pane.tsx';
import { Zoom } from '../viewer/zoom.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Icon, type IconName } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';
import { preload } from './cut-out.tsx';
import { Editor } from './editor.tsx';
import { doubtfulFirst, nextToCheck, type Place } from './order.ts';
import { Duplicate } from './pile-row.tsx';
import { SourcePage } from './source-page.tsx';
import { spellingOf } from './spelling.ts';
import { useChecking } from './use-checking.ts';
import { ValueList } from './value-list.tsx';

interface Props {
  tableId: string;
  rowId?: string;
  pointer?: string;
}

/** Without a row or a pointer, it starts at the first value that needs a look. */
export function Checker({ tableId, rowId, pointer }: Props): JSX.Element {
  const table = tables.value.find(({ id }) => id === tableId);
  const rows = doubtfulFirst(table?.rows ?? []).filter(({ values }) => values.length);
  const row = rowId ? rows.find(({ id }) => id === rowId) : (nextToCheck(rows)?.row ?? rows[0]);
  const value = row?.values.find((it) => it.pointer === pointer) ?? row?.values.find(needsLook) ?? row?.values[0];
  // An answer that comes in meanwhile must not change which value is open.
  useLayoutEffect(() => {
    if (value && !pointer) openOverlay({ kind: 'checker', tableId, rowId: row?.id, pointer: value.pointer });
  }, [rowId, pointer]);
  if (table && row && value) return <Open table={table} rows={rows} row={row} value={value} />;
  return (
    <Dialog title="This answer is gone" size="narrow">
      <p class="form muted">Its row or its conversation has been deleted.</p>
    </Dialog>
  );
}

function Open({ table, rows, row, value }: { table: ThreadTable; rows: ThreadRow[] } & Place<ThreadRow>): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const all = rows.flatMap(({ values }) => values);
  const spell = spellingOf(all);
  const checking = useChecking(table, rows, { row, value }, spell);
  const { goTo } = checking;
  const [place, left] = [rows.indexOf(row), all.filter(needsLook).length];
  const shown = row.answer && pictureOf(row.answer, value);
  const next = nextToCheck(rows, { row, value });
  const upcoming = next?.row.answer && pictureOf(next.row.answer, next.value)?.sha256;
  // The hook holds the images, which keeps them in the browser's memory.
  useLoaded(async () => next && upcoming && preload(next.value, upcoming), [upcoming, next?.value.pointer]);
  const choose = (other?: Value): void => other && goTo(row, other.pointer);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = row.values.indexOf(value);
    const keys: Record<string, (() => void) | undefined> = {
      // A key that is held down must not confirm values unseen.
      Enter: event.shiftKey ? () => checking.skip?.() : () => event.repeat || checking.submit(),
      ArrowUp: () => choose(row.values[at - 1]),
      ArrowDown: () => choose(row.values[at + 1]),
      PageUp: () => goTo(rows[place - 1]),
      PageDown: () => goTo(rows[place + 1]),
    };
    const act = keys[event.key];
    if (!act || event.isComposing || (event.target as Element).id !== 'value') return;
    event.preventDefault();
    act();
  };

  const tools = (
    <div class="tools">
      {rows.length > 1 && (
        <div class="pager">
          <IconButton
            class="small"
            icon="previous"
            label="Previous file"
            isOff={place === 0}
            onClick={() => goTo(rows[place - 1])}
          />
          <small>
            File {place + 1} of {rows.length}
          </small>
          <IconButton
            class="small"
            icon="next"
            label="Next file"
            isOff={place === rows.length - 1}
            onClick={() => goTo(rows[place + 1])}
          />
        </div>
      )}
      <Zoom zoom={zoom} onZoom={setZoom} />
    </div>
  );
  return (
    <Dialog title={row.name} size="full" tools={tools} onKeyDown={onKeyDown}>
      <div class="checker">
        <div class="progress" data-done={!left}>
          <span role="status">{left ? `${count(left, 'value')} left to check` : 'Nothing is left to check'}</span>
          <Duplicate row={row} />
          {left ? (
            <small class="keys last">
              <kbd>Enter</kbd> confirms and goes on
            </small>
          ) : (
            <button type="button" class="link last" onClick={closeOverlay}>
              Back to the table
            </button>
          )}
        </div>
        <Editor
          value={value}
          id={row.id + value.pointer}
          sha256={shown?.sha256}
          spell={spell}
          typed={checking.typed}
          fault={checking.fault}
          onType={checking.type}
          onSubmit={checking.submit}
        >
          <Action icon="next" label="Skip" title="Shift+Enter" run={checking.skip} />
          <Action icon="undo" label={value.kind === 'list' ? 'Undo all in this list' : 'Undo'} run={checking.undo} />
          <Action icon="plus" label="Add a line" run={checking.addLine} />
          <Action icon="trash" label="Remove this line" run={checking.removeLine} />
        </Editor>
        <ValueList
          key={row.id}
          schema={table.schema}
          values={row.values}
          spell={spell}
          chosen={value}
          onChoose={choose}
        />
        {shown ? (
          <SourcePage
            key={shown.receipt.id}
            shown={shown}
            values={row.values}
            chosen={value}
            zoom={zoom}
            onChoose={choose}
          />
        ) : (
          <div class="page">
            <Pane label="Original" zoom={1}>
              <p class="muted">This answer comes from no picture.</p>
            </Pane>
          </div>
        )}
      </div>
    </Dialog>
  );
}

function Action({
  icon,
  label,
  title,
  run,
}: {
  icon: IconName;
  label: string;
  title?: string;
  run?(): void;
}): JSX.Element | null {
  if (!run) return null;
  return (
    <button type="button" class="quiet" title={title} onClick={run}>
      <Icon name={icon} />
      {label}
    </button>
  );
}

/** The picture that the value is in. For a value that was not found, the first in which to look for it. */
function pictureOf(turn: ThreadTurn, value: Value): Shown | undefined {
  const all = turns.value ?? [];
  const lastFirst = all.slice(0, all.indexOf(turn) + 1).reverse();
  const pictures = (turn.standalone ? [turn] : lastFirst)
    .flatMap(({ steps }) => steps.filter((step) => step.type === 'receipt'))
    .filter((shown) => shown.sha256 && isDrawn(shown));
  return pictures.find(({ receipt }) => receipt.id === value.image) ?? pictures[0];
}
