import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { attempt } from '../state/faults.ts';
import { IconButton } from './icon-button.tsx';

const CONFIRM_MS = 1500;

type Props = { label: string } & ({ text: string } | { picture(): Promise<Blob> });

export function CopyButton({ label, ...content }: Props): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    if ('text' in content) await navigator.clipboard.writeText(content.text);
    // Given as a promise, since Safari allows the write only during the click.
    else await navigator.clipboard.write([new ClipboardItem({ 'image/png': content.picture() })]);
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
