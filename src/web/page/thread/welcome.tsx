import type { JSX } from 'preact';
import { SetupLink } from '../setup/setup-link.tsx';
import { agent } from '../state/agents.ts';
import { Icon } from '../widgets/icon.tsx';

export function Welcome(): JSX.Element {
  const { name, caveat } = agent.value ?? {};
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
      </ul>
      {caveat && (
        <p class="notice">
          {caveat} <SetupLink />
        </p>
      )}
    </div>
  );
}
