import type { JSX } from 'preact';
import { focusMessage } from '../composer/focus.ts';
import { closeOverlay } from '../state/route.ts';
import { removeRow } from '../state/table-actions.ts';
import { tables } from '../state/thread.ts';
import { ConfirmButtons } from '../widgets/confirm-buttons.tsx';
import { Dialog } from '../widgets/dialog.tsx';

export function ConfirmRemove({ tableId, rowId }: { tableId: string; rowId: string }): JSX.Element {
  const table = tables.value.find(({ id }) => id === tableId);
  const row = table?.rows.find(({ id }) => id === rowId);
  const confirm = (): void => {
    closeOverlay();
    if (table && row) void removeRow(table, row).then(focusMessage);
  };
  return (
    <Dialog title="Remove this row?" size="narrow">
      <div class="form">
        <p class="quoted">{row?.name}</p>
        <p class="muted">Its values, your corrections and the agent's copy of the file are deleted for good.</p>
        <ConfirmButtons label="Remove" onConfirm={confirm} />
      </div>
    </Dialog>
  );
}
