import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { DateOrder } from '../../../extract/result.ts';
import { hintsOnFields } from '../../../turn/answer/fields.ts';
import { changeDraft, draft } from '../state/draft.ts';

const DATE_ORDERS: [DateOrder | undefined, string][] = [
  [undefined, 'Dates: as the file shows'],
  ['dmy', 'Dates: day first'],
  ['mdy', 'Dates: month first'],
];

export function FieldsInput(): JSX.Element {
  const { fields = '', together, dateOrder, attachments } = draft.value;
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
      {/:\s*date\b/i.test(fields) && (
        <select
          aria-label="How to read 03/04/2024"
          onChange={(event) => changeDraft({ dateOrder: DATE_ORDERS[event.currentTarget.selectedIndex]?.[0] })}
        >
          {DATE_ORDERS.map(([order, words]) => (
            <option key={words} selected={order === dateOrder}>
              {words}
            </option>
          ))}
        </select>
      )}
      {attachments.length > 1 && (
        <label>
          <input type="checkbox" checked={!together} onChange={() => changeDraft({ together: !together })} />A row for
          each file
        </label>
      )}
      {hintsOn(fields).map((hint) => (
        <small key={hint} class="note" role="status">
          {hint}
        </small>
      ))}
    </div>
  );
}

/** Fields that are half typed are no mistake yet. Sending them says what is wrong. */
function hintsOn(fields: string): string[] {
  try {
    return hintsOnFields(fields);
  } catch {
    return [];
  }
}
