import type { JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import type { ToolStep } from '../../../turn/report/steps.ts';
import { pictures } from '../state/thread.ts';
import { describeSelection } from '../viewer/selection.ts';
import { Prose } from '../widgets/prose.tsx';

/** `refusal` stands in for the words of a failure that the user can lift here. */
export function ToolLine({ step, refusal }: { step: ToolStep; refusal?: string }): JSX.Element {
  const { name, subject, view, failure } = step;
  // The model knows a picture by its id, and a person by its name. A region stays on the page of that id.
  const known = pictures.value.find(({ receipt }) => receipt.id === subject);
  const file = known ? baseName(known.receipt.name) : subject;
  const page = view?.page ?? (known?.view?.page === 1 ? undefined : known?.view?.page);
  const cause = refusal ?? failure?.text;
  return (
    <div class="tool" data-failed={Boolean(failure)}>
      <p>
        <code>{name}</code> {[file, describeSelection({ ...view, page })].filter(Boolean).join(', ')}
        {failure && <strong> {failure.grant ? 'Refused' : 'Failed'}</strong>}
      </p>
      {cause && (
        <p class="cause">
          <Prose text={cause} />
        </p>
      )}
    </div>
  );
}
