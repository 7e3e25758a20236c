import type { JSX } from 'preact';
import { baseName, formatBytes } from '../../base/format.ts';
import type { Step } from '../../turn/report/steps.ts';
import type { Shown } from '../../turn/types.ts';
import { Markdown } from './markdown.tsx';
import { pageNoticeText } from './notice.ts';
import { ReceiptCard } from './receipt.tsx';
import type { LiveTurn } from './use-turns.ts';

const LONG_ANSWER = 300;
const STEPS_IN_SIGHT = 3;

interface Props {
  agent: string;
  turn: LiveTurn;
  onOpen(shown: Shown): void;
}

export function Turn({ agent, turn: { asked, steps, running, download }, onOpen }: Props): JSX.Element {
  const words = asked.flatMap((part) => ('text' in part ? part.text : []));
  const names = asked.flatMap((part) => ('filename' in part ? baseName(part.filename) : []));
  const unseen = farAbove(steps).flatMap((step) =>
    step.type === 'receipt' && step.receipt.status === 'withheld' ? baseName(step.receipt.name) : [],
  );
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
        // With a key, the picture is not fetched again when the turn ends, which would start a stopped agent.
        return (
          <ReceiptCard
            key={step.receipt.status === 'withheld' ? undefined : step.receipt.id + step.receipt.name}
            agent={agent}
            shown={step}
            onOpen={onOpen}
          />
        );
      case 'notice':
        return <p class="notice">{pageNoticeText(step.notice)}</p>;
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
      {unseen.length > 0 && <p class="failure">The model did not see {unseen.join(', ')}. The cause is above.</p>}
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

/** The steps that a long answer, or many more steps, may have pushed out of sight. */
function farAbove(steps: Step[]): Step[] {
  const isLong = (step: Step): boolean => step.type === 'text' && step.text.length > LONG_ANSWER;
  return steps.slice(0, Math.max(0, steps.length - STEPS_IN_SIGHT, steps.findLastIndex(isLong)));
}
