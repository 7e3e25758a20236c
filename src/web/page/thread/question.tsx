import type { JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import type { AskedPart } from '../../api.ts';
import { describeSelection } from '../viewer/selection.ts';
import { Icon } from '../widgets/icon.tsx';

export function Question({ asked }: { asked: AskedPart[] }): JSX.Element | null {
  const texts = asked.flatMap((part) => ('text' in part && !part.textFile ? part.text : []));
  const files = asked.flatMap((part) => {
    if ('text' in part) return part.textFile ? baseName(part.textFile) : [];
    return [baseName(part.filename), describeSelection(part.view)].filter(Boolean).join(', ');
  });
  if (!asked.length) return null;
  return (
    <div class="question">
      {texts.length > 0 && <p>{texts.join('\n')}</p>}
      <ul aria-label="Files" hidden={!files.length}>
        {files.map((file) => (
          <li key={file}>
            <Icon name="file" />
            {file}
          </li>
        ))}
      </ul>
    </div>
  );
}
