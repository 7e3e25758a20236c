// Where a message is written, and files are dropped, pasted or chosen.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { canSend, send } from '../state/asking.ts';
import { attachFiles, changeDraft, draft } from '../state/draft.ts';
import { canStop, isSending, stop } from '../state/sending.ts';
import { FileButton } from '../widgets/file-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { AttachmentChip } from './attachment-chip.tsx';
import { EditNotice } from './edit-notice.tsx';
import { FieldsInput } from './fields-input.tsx';
import { focusMessage } from './focus.ts';
import { MessageField } from './message-field.tsx';
import { useEscape } from './use-escape.ts';
import { useIncomingFiles } from './use-incoming-files.ts';

export function Composer(): JSX.Element {
  const { attachments, fields, edits } = draft.value;
  const isDragging = useIncomingFiles();
  useEscape();
  const chips = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => chips.current?.scrollTo(0, chips.current.scrollHeight), [attachments.at(-1)?.id]);
  const submit = (event: Event): void => {
    event.preventDefault();
    focusMessage();
    void send();
  };
  const chosen = (files: File[]): void => {
    attachFiles(files);
    focusMessage();
  };
  const stopTurns = (): void => {
    focusMessage();
    void stop();
  };

  return (
    <form class="composer" aria-label="Ask" aria-busy={isSending.value} onSubmit={submit}>
      {isDragging && <div class="drop">Drop to attach</div>}
      {edits && <EditNotice id={edits} />}
      <ul ref={chips} aria-label="Attached" hidden={!attachments.length}>
        {attachments.map((attachment) => (
          <AttachmentChip key={attachment.id} attachment={attachment} />
        ))}
      </ul>
      <MessageField />
      {fields !== undefined && <FieldsInput />}
      <div class="row">
        <FileButton icon="attach" label="Attach" onChoose={chosen} />
        <button
          type="button"
          class="quiet"
          aria-pressed={fields !== undefined}
          title="Get a table, with each value checked against the file's text"
          onClick={() => changeDraft({ fields: fields === undefined ? '' : undefined })}
        >
          <Icon name="table" />
          Fields
        </button>
        {attachments.length > 2 && <small>{attachments.length} files</small>}
        {/* Stop never takes the place of Send, where a second click would land on it. */}
        <span class="last row">
          {canStop.value && (
            <IconButton class="framed" icon="stop" label="Stop" title="Stop (Esc)" onClick={stopTurns} />
          )}
          <IconButton
            class="primary"
            type="submit"
            icon="send"
            label="Send"
            title="Send (Enter)"
            isOff={!canSend.value}
          />
        </span>
      </div>
    </form>
  );
}
