import { Fragment, type JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import { grouped } from '../../../turn/report/inner-steps.ts';
import type { Step } from '../../../turn/report/steps.ts';
import type { ThreadTable, ThreadTurn } from '../state/thread.ts';
import { Record } from '../table/record.tsx';
import { Activity } from './activity.tsx';
import { InnerReceipts } from './inner-receipts.tsx';
import { Question } from './question.tsx';
import { StepView } from './step.tsx';
import { TurnActions } from './turn-actions.tsx';

const LONG_ANSWER = 300;
const STEPS_IN_SIGHT = 3;

interface Props {
  turn: ThreadTurn;
  /** For a turn that asks for fields. */
  table?: ThreadTable;
  isReplaced?: boolean;
}

export function TurnView({ turn, table, isReplaced }: Props): JSX.Element {
  // The line names all of them or none, since a file that it left out would seem to have been seen.
  const unseen = unseenIn(farAbove(turn.steps)).length ? unseenIn(turn.steps) : [];
  // Fields take the place of their JSON, which is not shown on its way either.
  const isJson = table && (turn.state === 'running' || Boolean(turn.data));
  const json = isJson && turn.steps.findLast(({ type }) => type === 'text');
  return (
    <article>
      <Question turn={turn} />
      {grouped(turn.steps).map(({ step, inner }, i) =>
        step === json ? (
          table && Boolean(turn.data) && <Record key="fields" table={table} />
        ) : (
          <Fragment key={keyOf(step) ?? i}>
            <StepView step={step} />
            <InnerReceipts steps={inner} />
          </Fragment>
        ),
      )}
      {unseen.length > 0 && <p class="failure">The model did not see {unseen.join(', ')}. The cause is above.</p>}
      {turn.state === 'running' ? <Activity turn={turn} /> : !isReplaced && <TurnActions turn={turn} />}
    </article>
  );
}

/** With a key, a picture is not fetched again when the turn ends, which would start a stopped agent. */
function keyOf(step: Step): string | undefined {
  if (step.type === 'output') return step.output.id;
  return step.type === 'receipt' && step.receipt.status !== 'withheld'
    ? step.receipt.id + step.receipt.name
    : undefined;
}

function unseenIn(steps: Step[]): string[] {
  return steps.flatMap((step) => {
    if (step.type === 'notice' && step.notice.kind === 'file-not-shown') return baseName(step.notice.name);
    return step.type === 'receipt' && step.receipt.status === 'withheld' ? baseName(step.receipt.name) : [];
  });
}

/** The steps that a long answer, or many more steps, may have pushed out of sight. */
function farAbove(steps: Step[]): Step[] {
  const isLong = (step: Step): boolean => step.type === 'text' && step.text.length > LONG_ANSWER;
  return steps.slice(0, Math.max(0, steps.length - STEPS_IN_SIGHT, steps.findLastIndex(isLong)));
}
