import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { attempt } from '../state/faults.ts';
import { IconButton } from './icon-button.tsx';

const CONFIRM_MS = 1500;

export function CopyButton({ label, text }: { label: string; text: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  };
  return (
    <IconButton
      class="small"
      icon={isCopied ? 'check' : 'copy'}
      label={isCopied ? 'Copied' : label}
      onClick={() => attempt(copy)}
    />
  );
}
