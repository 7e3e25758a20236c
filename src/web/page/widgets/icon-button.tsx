import type { JSX } from 'preact';
import { Icon, type IconName } from './icon.tsx';

interface Props extends Omit<JSX.ButtonHTMLAttributes<HTMLButtonElement>, 'icon' | 'disabled'> {
  icon: IconName;
  label: string;
  /** Turns the button off. Unlike `disabled`, this keeps the focus on it. */
  isOff?: boolean;
}

export function IconButton({ icon, label, isOff, class: kind = '', onClick, ...rest }: Props): JSX.Element {
  return (
    <button
      type="button"
      class={`icon ${kind}`}
      aria-label={label}
      aria-disabled={isOff || undefined}
      title={label}
      onClick={isOff ? undefined : onClick}
      {...rest}
    >
      <Icon name={icon} />
    </button>
  );
}
