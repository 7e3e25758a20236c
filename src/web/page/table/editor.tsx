// The chosen value beside its cut-out, with a field to confirm or correct it.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { markOf } from '../../../batch/values.ts';
import type { Value } from '../../table/values.ts';
import { Failure } from '../widgets/failure.tsx';
import { Guess } from '../widgets/guess.tsx';
import { CutOut } from './cut-out.tsx';
import type { Spell } from './spelling.ts';
import { Status } from './status.tsx';

interface Props {
  value: Value;
  /** Differs for each value of each file. */
  id: string;
  sha256?: string;
  spell: Spell;
  /** What the user has typed in place of the value. */
  typed?: string;
  fault?: string;
  onType(text: string): void;
  onSubmit(): void;
  /** Further actions. */
  children: ComponentChildren;
}

export function Editor({ value, id, sha256, spell, typed, fault, onType, onSubmit, children }: Props): JSX.Element {
  const { label, kind, review, read, detail, guess } = value;
  const input = useRef<HTMLInputElement>(null);
  // On a touch screen the keyboard would cover the page, and most values are only confirmed.
  const takesFocus = !matchMedia('(pointer: coarse)').matches;
  useLayoutEffect(() => {
    const field = input.current;
    field?.setSelectionRange(0, field.value.length);
    // A dialog that is about to open must still see which button has the focus, to give it back.
    if (!field?.closest('dialog[open]')) return;
    if (takesFocus) field.focus();
    else field.form?.scrollIntoView({ block: 'nearest' });
  }, [id, review, spell(value)]);
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class="editor" onSubmit={submit}>
      <div class="row">
        <label for="value">{label}</label>
        <Status value={value} />
      </div>
      <div class="row">
        <input
          ref={input}
          id="value"
          dir="auto"
          value={typed ?? spell(value)}
          placeholder={kind === 'date' ? 'YYYY-MM-DD' : 'empty'}
          readOnly={kind === 'list'}
          autofocus={takesFocus}
          autocomplete="off"
          spellcheck={false}
          aria-invalid={Boolean(fault)}
          aria-describedby="why"
          onInput={(event) => onType(event.currentTarget.value)}
        />
        <button type="submit" class="primary" title="Enter">
          {typed === undefined ? 'Confirm' : 'Save'}
        </button>
      </div>
      <Failure text={fault} />
      <div id="why" class="why">
        <CutOut key={id} value={value} sha256={sha256} />
        {markOf(value) && detail && <small class={review ? undefined : 'note'}>{detail}</small>}
        {review === 'corrected' && kind !== 'list' && (
          <small>
            {read === null ? 'The model left it empty.' : `The model read “${spell({ ...value, value: read })}”.`}
          </small>
        )}
        {value.unsure && <Guess key={`guess ${id}`} text={typeof guess === 'string' ? guess : JSON.stringify(guess)} />}
      </div>
      <div class="more">{children}</div>
    </form>
  );
}
