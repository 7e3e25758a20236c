import type { JSX } from 'preact';
import { Icon, type IconName } from '../widgets/icon.tsx';

interface Props {
  name: string;
  about: string;
  warning?: string;
  icon: IconName;
  onChoose(): void;
}

export function Choice({ name, about, warning, icon, onChoose }: Props): JSX.Element {
  return (
    <li>
      <button type="button" class="framed" onClick={onChoose}>
        <span>
          <strong>{name}</strong>
          <small>{about}</small>
          {warning && <small class="note">{warning}</small>}
        </span>
        <Icon name={icon} />
      </button>
    </li>
  );
}
