import type { JSX } from 'preact';
import type { Step } from '../../../turn/report/steps.ts';
import { columnsOf, filesIn, rowNameOf } from '../../fields.ts';
import { focusMessage } from '../composer/focus.ts';
import { askAgain } from '../state/asking.ts';
import { openOverlay } from '../state/route.ts';
import { runningId, type ThreadTurn } from '../state/thread.ts';
import { StepView } from '../thread/step.tsx';
import { noteOf } from '../viewer/facts.ts';
import { describeSelection } from '../viewer/selection.ts';
import { IconButton } from '../widgets/icon-button.tsx';
import { Cell } from './cell.tsx';

const ABOUT_ALL = [
  'small-model',
  'small-model-caveat',
  'small-model-invents',
  'small-model-is-default',
  'mcp-server-failed',
  'text',
];

/** A notice that every row would repeat. */
export function isAboutAll(step: Step): boolean {
  return step.type === 'notice' && ABOUT_ALL.includes(step.notice.kind);
}

/** A file's values, and under them all that went wrong with it. */
export function PileRow({ turn, isTabStop }: { turn: ThreadTurn; isTabStop: boolean }): JSX.Element {
  const columns = columnsOf(turn.schema);
  const name = [rowNameOf(turn), describeSelection(filesIn(turn)[0]?.view)].filter(Boolean).join(', ');
  const shown = turn.steps
    .filter((step) => step.type === 'receipt')
    .find(({ receipt }) => receipt.status !== 'withheld');
  const problems = problemsOf(turn);
  const retry = (): void => {
    focusMessage();
    void askAgain(turn);
  };
  return (
    <tbody>
      <tr>
        <th scope="row">
          <button
            type="button"
            title={shown && 'Compare what the model got with the original'}
            tabIndex={isTabStop ? 0 : -1}
            aria-disabled={!shown || undefined}
            onClick={() => shown && openOverlay({ kind: 'viewer', shown })}
          >
            {name}
          </button>
        </th>
        {turn.data ? (
          columns.map((column) => <Cell key={column} turn={turn} column={column} />)
        ) : (
          <td colSpan={columns.length} class="muted">
            {turn.state !== 'running' ? 'No answer' : turn.id === runningId.value ? 'Looking…' : 'Waiting…'}
          </td>
        )}
        <td>
          {turn.state !== 'running' && (
            <IconButton class="small" icon="retry" label={`Retry ${name}`} tabIndex={-1} onClick={retry} />
          )}
        </td>
      </tr>
      {problems.length > 0 && (
        <tr>
          <td colSpan={columns.length + 2} class="problems">
            {problems.map((step) => (
              <StepView key={JSON.stringify(step)} step={step} />
            ))}
          </td>
        </tr>
      )}
    </tbody>
  );
}

function problemsOf({ steps, error }: ThreadTurn): Step[] {
  return steps.flatMap((step): Step[] => {
    switch (step.type) {
      case 'receipt': {
        if (step.receipt.status === 'withheld') return [step];
        const text = noteOf(step.receipt);
        return text ? [{ type: 'notice', notice: { kind: 'text', text } }] : [];
      }
      case 'notice':
        return isAboutAll(step) || step.notice.kind === 'all-from-print' ? [] : [step];
      case 'declined':
        return [step];
      case 'failure':
        // The receipt has said that.
        return error?.code === 'image-withheld' ? [] : [step];
      default:
        return [];
    }
  });
}
