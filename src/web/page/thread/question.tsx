import type { JSX } from 'preact';
import { fieldsOf, filesIn, textIn } from '../../fields.ts';
import type { ThreadTurn } from '../state/thread.ts';
import { describeSelection } from '../viewer/selection.ts';
import { Icon } from '../widgets/icon.tsx';

/** `summary` stands for the files of a pile. */
export function Question({ turn, summary }: { turn: ThreadTurn; summary?: string }): JSX.Element | null {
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
