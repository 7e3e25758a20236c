import type { ComponentChildren, JSX } from 'preact';
import type { Selection } from '../../../media/picture.ts';
import type { Attachment } from '../state/attachments.ts';
import { putAttachment } from '../state/draft.ts';
import { closeOverlay } from '../state/route.ts';
import { describeSelection } from './selection.ts';

interface Props {
  attachment: Attachment;
  selection: Selection;
  /** What is wrong with what was typed. */
  slip: string;
  /** Empty once something is chosen. */
  hint: string;
  children: ComponentChildren;
}

/** Puts the attachment into the draft, with the part that is chosen. */
export function ChoiceForm({ attachment, selection, slip, hint, children }: Props): JSX.Element {
  const finish = (event: Event, result: Selection): void => {
    event.preventDefault();
    putAttachment({ ...attachment, view: describeSelection(result) ? result : undefined });
    closeOverlay();
  };
  return (
    <form class="choice" onSubmit={(event) => (slip ? event.preventDefault() : finish(event, selection))}>
      {children}
      <p role="status" class={slip ? 'note' : 'muted'}>
        {slip || [describeSelection(selection), hint].filter(Boolean).join(' · ')}
      </p>
      <div class="row">
        <button type="button" class="framed" onClick={(event) => finish(event, {})}>
          All of it
        </button>
        <button type="submit" class="primary">
          Ask about this
        </button>
      </div>
    </form>
  );
}

interface FieldProps {
  label: string;
  typed: string;
  /** What an empty field means. */
  placeholder: string;
  isInvalid: boolean;
  onType(written: string): void;
}

/** Where pages or a time are typed. */
export function ChoiceField({ label, typed, placeholder, isInvalid, onType }: FieldProps): JSX.Element {
  return (
    <label>
      {label}
      <input
        value={typed}
        placeholder={placeholder}
        aria-invalid={isInvalid}
        onInput={(event) => onType(event.currentTarget.value)}
      />
    </label>
  );
}
