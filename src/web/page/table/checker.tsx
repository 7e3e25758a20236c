// Each value of an answer beside the page that it came from, file after file.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CheckedValue } from '../../../batch/values.ts';
import { markedFirst } from '../../../batch/values.ts';
import type { Shown } from '../../../turn/types.ts';
import { rowNameOf } from '../../fields.ts';
import { doubtfulFirst, valuesOf } from '../state/blocks.ts';
import { openOverlay } from '../state/route.ts';
import { blocks, type ThreadTurn, turns } from '../state/thread.ts';
import { Pane } from '../viewer/pane.tsx';
import { Zoom } from '../viewer/zoom.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { CutOut } from './cut-out.tsx';
import { SourcePage } from './source-page.tsx';
import { ValueList } from './value-list.tsx';

/** Without a `label`, the first value is chosen. */
export function Checker({ turnId, label }: { turnId: string; label?: string }): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const rows = rowsWith(turnId);
  const place = rows.findIndex(({ id }) => id === turnId);
  const turn = rows[place];
  const values = turn ? markedFirst(valuesOf(turn)) : [];
  const chosen = values.find((value) => value.label === label) ?? values[0];
  const shown = turn && pictureOf(turn, chosen);
  const choose = (value: CheckedValue): void => openOverlay({ kind: 'checker', turnId, label: value.label });
  const turnBy = (step: number) => (): void =>
    openOverlay({ kind: 'checker', turnId: rows[place + step]?.id ?? turnId });

  const tools = (
    <div class="tools">
      {rows.length > 1 && (
        <div class="pager">
          <IconButton class="small" icon="previous" label="Previous file" isOff={place === 0} onClick={turnBy(-1)} />
          <small>
            File {place + 1} of {rows.length}
          </small>
          <IconButton
            class="small"
            icon="next"
            label="Next file"
            isOff={place === rows.length - 1}
            onClick={turnBy(1)}
          />
        </div>
      )}
      <Zoom zoom={zoom} onZoom={setZoom} />
    </div>
  );
  return (
    <Dialog title={turn ? rowNameOf(turn) : 'This answer is gone'} size="full" tools={tools}>
      <div class="checker">
        <ValueList key={turnId} values={values} chosen={chosen} onChoose={choose} choosesOnFocus>
          {chosen && <CutOut key={chosen.label} value={chosen} sha256={shown?.sha256} />}
        </ValueList>
        {shown ? (
          <SourcePage
            key={shown.receipt.id}
            shown={shown}
            values={values}
            chosen={chosen}
            zoom={zoom}
            onChoose={choose}
          />
        ) : (
          <Pane label="Original" zoom={1}>
            <p class="muted">This answer comes from no picture.</p>
          </Pane>
        )}
      </div>
    </Dialog>
  );
}

/** The answered rows of the table that has this turn, as it shows them. */
function rowsWith(turnId: string): ThreadTurn[] {
  const tables = blocks.value.map((block) => ('pile' in block ? block.pile : [block.turn]));
  return doubtfulFirst(tables.find((rows) => rows.some(({ id }) => id === turnId)) ?? []).filter(({ data }) => data);
}

/** The one that the value is printed in. For a value that was not found, the one to look for it in by eye. */
function pictureOf(turn: ThreadTurn, value?: CheckedValue): Shown | undefined {
  const all = turns.value ?? [];
  const lastFirst = all.slice(0, all.indexOf(turn) + 1).reverse();
  const pictures = (turn.standalone ? [turn] : lastFirst)
    .flatMap(({ steps }) => steps.filter((step) => step.type === 'receipt'))
    .filter(({ sha256 }) => sha256);
  return pictures.find(({ receipt }) => receipt.id === value?.image) ?? pictures[0];
}
