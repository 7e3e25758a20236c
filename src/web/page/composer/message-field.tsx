import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { send } from '../state/asking.ts';
import { changeDraft, draft } from '../state/draft.ts';
import { isSending } from '../state/sending.ts';
import { MESSAGE_ID } from './focus.ts';

export function MessageField(): JSX.Element {
  const { text, fields } = draft.value;
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = 'auto';
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void send();
  };
  return (
    <textarea
      ref={field}
      id={MESSAGE_ID}
      rows={1}
      value={text}
      readOnly={isSending.value}
      aria-label="Message"
      placeholder={
        fields === undefined ? 'Ask about a picture or a document' : 'Add a question, if the fields need one'
      }
      onInput={(event) => changeDraft({ text: event.currentTarget.value })}
      onKeyDown={onKeyDown}
    />
  );
}
