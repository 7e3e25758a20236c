import { Fragment, type JSX } from 'preact';
import { baseName } from '../../../base/format.ts';
import { focusMessage } from '../composer/focus.ts';
import { SetupLink } from '../setup/setup-link.tsx';
import { agent } from '../state/agents.ts';
import { changeDraft, draft } from '../state/draft.ts';
import { Icon } from '../widgets/icon.tsx';

export function Welcome(): JSX.Element {
  const { name, caveat, folders = [] } = agent.value ?? {};
  return (
    <div class="welcome">
      <Icon name="picture" />
      <h2>Show {name} a picture or a document</h2>
      <p>Drop, paste or attach it. You will see exactly what the model got.</p>
      <ul>
        <li>
          <Icon name="crop" />
          Open an attachment to choose pages, a region or a moment.
        </li>
        <li>
          <Icon name="table" />
          Give fields to turn files into a table, with each value traced to its place on the page.
        </li>
        {folders.length > 0 && (
          <li>
            <Icon name="search" />
            <span>
              Ask about a folder that {name} may read:{' '}
              {folders.map((path, i) => (
                <Fragment key={path}>
                  {i > 0 && ', '}
                  <button type="button" class="link" title={path} onClick={() => askAbout(path)}>
                    {baseName(path)}
                  </button>
                </Fragment>
              ))}
            </span>
          </li>
        )}
      </ul>
      {caveat && (
        <p class="notice">
          {caveat} <SetupLink />
        </p>
      )}
    </div>
  );
}

function askAbout(path: string): void {
  changeDraft({ text: `About "${path}": ${draft.value.text}` });
  focusMessage();
}
