import type { JSX } from 'preact';
import { grantablePath } from '../../../turn/report/grantable.ts';
import type { Step } from '../../../turn/report/steps.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { agentName } from '../state/route.ts';
import { Failure } from '../widgets/failure.tsx';
import { Prose } from '../widgets/prose.tsx';
import { Declined } from './declined.tsx';
import { pageNoticeText } from './notice.ts';
import { ReceiptCard } from './receipt.tsx';
import { ToolLine } from './tool-line.tsx';
import { Withheld } from './withheld.tsx';

/** These notices stand under every answer of the built-in model, so they are quieter than a warning. */
const MARKS = ['small-model', 'small-model-invents'];

export function StepView({ step }: { step: Step }): JSX.Element {
  // The turn has a button for it, in place of the commands that the terminal is given.
  const refusal = grantablePath(step, agentName.value) && `${agentName.value} may not read it until you allow that.`;
  switch (step.type) {
    case 'text':
      return <Markdown text={step.text} />;
    case 'declined':
      return <Declined text={step.text} guess={step.guess} />;
    case 'tool':
      return <ToolLine step={step} refusal={refusal} />;
    case 'receipt': {
      const { receipt } = step;
      if (receipt.status !== 'withheld') return <ReceiptCard shown={step} receipt={receipt} />;
      return (
        <Withheld
          name={receipt.name}
          detail={refusal ?? receipt.detail}
          isRefused={receipt.reason === 'not-permitted'}
        />
      );
    }
    case 'notice': {
      const { notice } = step;
      if (notice.kind === 'file-not-shown') {
        return <Withheld name={notice.name} detail={refusal ?? notice.detail} isRefused={Boolean(notice.grant)} />;
      }
      if (MARKS.includes(notice.kind)) return <small>{pageNoticeText(notice)}</small>;
      return (
        <p class="notice">
          <Prose text={pageNoticeText(notice)} />
        </p>
      );
    }
    case 'failure':
      return step.canceled ? <p class="muted">{step.text}</p> : <Failure text={step.text} />;
  }
}
