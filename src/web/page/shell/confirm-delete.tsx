import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { deleteConversation } from '../state/conversations.ts';
import { ConfirmButtons } from '../widgets/confirm-buttons.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';

export function ConfirmDelete({ context, title }: { context: string; title: string }): JSX.Element {
  const [fault, setFault] = useState('');
  const confirm = (): void => void deleteConversation(context).catch((error: unknown) => setFault(messageOf(error)));
  return (
    <Dialog title="Delete this conversation?" size="narrow">
      <div class="form">
        {title && <p class="quoted">{title}</p>}
        <p class="muted">Its questions, answers, pictures and tables are deleted for good.</p>
        <Failure text={fault} />
        <ConfirmButtons label="Delete" onConfirm={confirm} />
      </div>
    </Dialog>
  );
}
