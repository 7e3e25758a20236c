import type { JSX } from 'preact';
import { discardDraft, draftKey } from '../state/draft.ts';
import { lastId } from '../state/thread.ts';
import { focusMessage } from './focus.ts';

export function EditNotice({ turnId }: { turnId: string }): JSX.Element {
  const cancel = (): void => {
    discardDraft(draftKey.value);
    focusMessage();
  };
  return (
    <p class="editing" role="status">
      {turnId === lastId.value ? 'This takes the place of your last question.' : 'This is asked as a new question.'}
      <button type="button" class="link" onClick={cancel}>
        Cancel
      </button>
    </p>
  );
}
