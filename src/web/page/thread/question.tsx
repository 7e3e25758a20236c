import type { JSX } from 'preact';
import type { TurnSteps } from '../../api.ts';
import { fieldsOf, filesIn, textIn } from '../../fields.ts';
import { describeSelection } from '../viewer/selection.ts';
import { Icon } from '../widgets/icon.tsx';

/** `summary` stands for the files of a table. */
export function Question({
  turn,
  summary,
}: {
  turn: Pick<TurnSteps, 'asked' | 'schema'>;
  summary?: string;
}): JSX.Element | null {
  const [text, fields] = [textIn(turn), fieldsOf(turn.schema)];
  const files = summary
    ? [summary]
    : filesIn(turn).map(({ name, view }) => [name, describeSelection(view)].filter(Boolean).join(', '));
  if (!turn.asked.length) return null;
  return (
    <div class="question">
      {text && <p>{text}</p>}
      <ul aria-label="Files and fields" hidden={!files.length && !fields}>
        {files.map((file) => (
          <li key={file}>
            <Icon name="file" />
            {file}
          </li>
        ))}
        {fields && (
          <li>
            <Icon name="table" />
            {fields}
          </li>
        )}
      </ul>
    </div>
  );
}
