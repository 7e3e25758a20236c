import type { JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import { Icon } from '../widgets/icon.tsx';
import { Prose } from '../widgets/prose.tsx';

/** The alarm in the place of a file that the model did not get. */
export function Withheld({
  name,
  detail,
  isRefused,
}: {
  name: string;
  detail: string;
  isRefused: boolean;
}): JSX.Element {
  return (
    <div class="withheld" role="alert">
      <Icon name={isRefused ? 'lock' : 'warning'} />
      <div>
        <strong>
          {isRefused ? 'Refused: the' : 'The'} model did not see {baseName(name)}
        </strong>
        <p>
          <Prose text={detail} />
        </p>
        {name !== baseName(name) && <small>{name}</small>}
      </div>
    </div>
  );
}
