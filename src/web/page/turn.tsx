import type { JSX } from 'preact';
import type { Step } from '../../agent/turn/story.ts';
import type { Shown } from '../../agent/turn/types.ts';
import { formatBytes } from '../../base/format.ts';
import { Markdown } from './markdown.tsx';
import { baseName, ReceiptCard } from './receipt.tsx';
import type { LiveTurn } from './use-turns.ts';

interface Props {
  agent: string;
  turn: LiveTurn;
  onOpen(shown: Shown): void;
}

export function Turn({ agent, turn: { asked, steps, running, download }, onOpen }: Props): JSX.Element {
  const words = asked.flatMap((part) => ('text' in part ? part.text : []));
  const names = asked.flatMap((part) => ('filename' in part ? baseName(part.filename) : []));
  const draw = (step: Step): JSX.Element => {
    switch (step.type) {
      case 'text':
        return <Markdown text={step.text} />;
      case 'tool':
        return (
          <p class="tool">
            <b>{step.name}</b> {step.subject}
          </p>
        );
      case 'receipt':
        return <ReceiptCard agent={agent} shown={step} onOpen={onOpen} />;
      case 'notice':
        return <p class="notice">{step.text}</p>;
      case 'failure':
        return step.canceled ? (
          <p class="muted">Canceled.</p>
        ) : (
          <p class="failure" role="alert">
            {step.text}
          </p>
        );
    }
  };
  return (
    <article>
      <p class="question">
        {words.join('\n')}
        {names.length > 0 && <small>{names.join(', ')}</small>}
      </p>
      {steps.map(draw)}
      {running && download && (
        <label class="download">
          {download.label}
          {download.unit === 'bytes' && `: ${formatBytes(download.done)} of ${formatBytes(download.total)}`}
          <progress value={download.done} max={download.total} />
        </label>
      )}
      {running && !download && (
        <p class="waiting" role="status">
          Looking…
        </p>
      )}
    </article>
  );
}
