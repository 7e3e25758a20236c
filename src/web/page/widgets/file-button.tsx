import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { Icon, type IconName } from './icon.tsx';

interface Props {
  icon: IconName;
  label: string;
  onChoose(files: File[]): void;
}

export function FileButton({ icon, label, onChoose }: Props): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const chosen = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    onChoose([...(input.files ?? [])]);
    input.value = '';
  };
  return (
    <>
      <input ref={chooser} type="file" multiple hidden onChange={chosen} />
      <button type="button" class="quiet" onClick={() => chooser.current?.click()}>
        <Icon name={icon} />
        {label}
      </button>
    </>
  );
}
