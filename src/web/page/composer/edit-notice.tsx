import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import { discardDraft, draftKey } from '../state/draft.ts';
import { actionFault } from '../state/faults.ts';
import { lastId, tables } from '../state/thread.ts';
import { focusMessage } from './focus.ts';

export function EditNotice({ id }: { id: string }): JSX.Element {
  const cancel = (): void => {
    discardDraft(draftKey.value);
    actionFault.value = '';
    focusMessage();
  };
  return (
    <p class="editing" role="status">
      {effectOf(id)}
      <button type="button" class="link" onClick={cancel}>
        Cancel
      </button>
    </p>
  );
}

function effectOf(id: string): string {
  const table = tables.value.find((it) => it.question && it.id === id);
  if (table) return `This asks about ${count(table.rows.length, 'file')} again. Your corrections stay.`;
  return id === lastId.value ? 'This takes the place of your last question.' : 'This is asked as a new question.';
}
