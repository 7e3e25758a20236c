import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { changeDraft, draft } from '../state/draft.ts';

export function FieldsInput(): JSX.Element {
  const { fields, together, attachments } = draft.value;
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (fields || input.current?.focus()), []);
  return (
    <div class="fields">
      <input
        ref={input}
        value={fields}
        aria-label="Fields to read"
        placeholder="vendor, issued:date, total:number, lines[item, price:number]"
        autocapitalize="none"
        spellcheck={false}
        onInput={(event) => changeDraft({ fields: event.currentTarget.value })}
      />
      {attachments.length > 1 && (
        <label>
          <input type="checkbox" checked={!together} onChange={() => changeDraft({ together: !together })} />A row for
          each file
        </label>
      )}
    </div>
  );
}
