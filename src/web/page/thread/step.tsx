import type { JSX } from 'preact';
import { grantablePath } from '../../../turn/report/grantable.ts';
import { withoutPasswordFlag } from '../../../turn/report/locked.ts';
import type { Step } from '../../../turn/report/steps.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { agentName } from '../state/route.ts';
import { isDrawn } from '../viewer/facts.ts';
import { Failure } from '../widgets/failure.tsx';
import { Prose } from '../widgets/prose.tsx';
import { Declined } from './declined.tsx';
import { pageNoticeText } from './notice.ts';
import { OutputView } from './output.tsx';
import { FileReceipt, ReceiptCard } from './receipt.tsx';
import { Sources } from './sources.tsx';
import { ToolLine } from './tool-line.tsx';
import { Withheld } from './withheld.tsx';

/** These notices stand under every answer of the built-in model, so they are quieter than a warning. */
const MARKS = ['small-model', 'small-model-invents'];

export function StepView({ step: given }: { step: Step }): JSX.Element {
  const step = withoutPasswordFlag(given);
  // The turn has a button for it, in place of the commands that the terminal is given.
  const refusal = grantablePath(step, agentName.value) && `${agentName.value} may not read it until you allow that.`;
  switch (step.type) {
    case 'text':
      return <Markdown text={step.text} />;
    case 'declined':
      return <Declined text={step.text} guess={step.guess} />;
    case 'sources':
      return <Sources sources={step.sources} />;
    case 'output':
      return <OutputView output={step.output} />;
    case 'tool':
      return <ToolLine step={step} refusal={refusal} />;
    case 'receipt': {
      const { receipt } = step;
      if (receipt.status !== 'withheld') {
        return isDrawn(step) ? <ReceiptCard shown={step} receipt={receipt} /> : <FileReceipt receipt={receipt} />;
      }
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
