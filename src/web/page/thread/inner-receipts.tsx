import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../base/format.ts';
import { foldable, type ReceiptStep } from '../../../turn/report/inner-steps.ts';
import { StepView } from './step.tsx';

/** The receipts of the files inside a file. Folded ones are not drawn, so their thumbnails are not fetched. */
export function InnerReceipts({ steps }: { steps: ReceiptStep[] }): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const folded = foldable(steps);
  const view = (step: ReceiptStep): JSX.Element => <StepView key={step.receipt.name} step={step} />;
  if (!steps.length) return null;
  return (
    <div class="inner">
      {folded.length > 0 && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>{count(folded.length, folded.length < steps.length ? 'other file' : 'file')} inside</summary>
          <div>{isOpen && folded.map(view)}</div>
        </details>
      )}
      {steps.filter((step) => !folded.includes(step)).map(view)}
    </div>
  );
}
