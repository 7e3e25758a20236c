import type { JSX } from 'preact';
import { CopyButton } from '../widgets/copy-button.tsx';

export function CodeBlock({ code, language }: { code: string; language?: string }): JSX.Element {
  return (
    <div class="code">
      <div class="row">
        <small>{language}</small>
        <CopyButton label="Copy the code" text={code} />
      </div>
      <pre>{code}</pre>
    </div>
  );
}
