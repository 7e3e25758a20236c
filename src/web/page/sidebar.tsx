import type { JSX } from 'preact';
import type { Overview, Summary } from '../api.ts';
import { Icon } from './icon.tsx';
import { linkTo, newPlace, type Place } from './place.ts';

interface Props {
  overview: Overview;
  place: Place;
  /** Absent when they could not be loaded. */
  conversations?: Summary[];
  onCreate(): void;
}

export function Sidebar({ overview, place, conversations, onCreate }: Props): JSX.Element {
  const open = (agent: string): void => {
    location.hash = linkTo(newPlace(agent));
  };
  return (
    <aside>
      <p class="brand">mur</p>
      <div class="row">
        <select aria-label="Agent" value={place.agent} onChange={(event) => open(event.currentTarget.value)}>
          {overview.agents.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button type="button" class="icon framed" aria-label="New agent" title="New agent" onClick={onCreate}>
          <Icon name="plus" />
        </button>
      </div>
      <button type="button" class="framed" onClick={() => open(place.agent)}>
        New conversation
      </button>
      <nav aria-label="Conversations">
        {!conversations && <p class="muted">The conversations could not be loaded.</p>}
        {conversations?.map(({ contextId: context, title, updatedAt }) => (
          <a key={context} href={linkTo({ ...place, context })} aria-current={context === place.context && 'page'}>
            <span>{title}</span>
            <time dateTime={updatedAt}>
              {new Date(updatedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
            </time>
          </a>
        ))}
      </nav>
    </aside>
  );
}
