import type { JSX } from 'preact';

interface Props {
  label: string;
  placeholder: string;
  action: string;
  onSubmit(text: string): void;
}

/** One field and its button. */
export function LineForm({ label, placeholder, action, onSubmit }: Props): JSX.Element {
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get('text')).trim();
    if (text) onSubmit(text);
  };
  return (
    <form class="line-form" onSubmit={submit}>
      <label>
        {label}
        <input name="text" required placeholder={placeholder} autocomplete="off" autocapitalize="none" />
      </label>
      <button type="submit" class="framed">
        {action}
      </button>
    </form>
  );
}
