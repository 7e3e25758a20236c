import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { Icon, type IconName } from './icon.tsx';

interface Props {
  icon: IconName;
  label: string;
  /** For a button in a table's row. It takes one file, and the arrow keys reach it. */
  rowName?: string;
  onChoose(files: File[]): void;
}

export function FileButton({ icon, label, rowName, onChoose }: Props): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const chosen = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    if (input.files?.length) onChoose([...input.files]);
    input.value = '';
  };
  return (
    <>
      <input ref={chooser} type="file" multiple={rowName === undefined} hidden onChange={chosen} />
      <button
        type="button"
        class="quiet"
        aria-label={rowName && `${label} ${rowName}`}
        tabIndex={rowName === undefined ? 0 : -1}
        onClick={() => chooser.current?.click()}
      >
        <Icon name={icon} />
        {label}
      </button>
    </>
  );
}
