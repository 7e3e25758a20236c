import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';
import type { Overview, Summary } from '../api.ts';
import { Conversation } from './conversation.tsx';
import { Icon } from './icon.tsx';
import { NewAgent } from './new-agent.tsx';
import { linkTo, newPlace, usePlace } from './place.ts';
import { getConversations, getOverview } from './server.ts';
import { Sidebar } from './sidebar.tsx';

export function App(): JSX.Element {
  const place = usePlace();
  const [overview, setOverview] = useState<Overview>();
  const [conversations, setConversations] = useState<Summary[] | undefined>([]);
  const [fault, setFault] = useState('');
  const [creating, setCreating] = useState(false);
  const [menuOpen, setMenuOpen] = useState(false);
  const agent = overview?.agents.find(({ name }) => name === place.agent);

  const complain = (error: unknown): void => setFault(messageOf(error));
  // The conversation shows the cause when the agent cannot start.
  const refresh = (): void =>
    void getConversations(place.agent).then(setConversations, () => setConversations(undefined));
  useEffect(() => void getOverview().then(setOverview, complain), []);
  useEffect(() => {
    const first = agent ?? overview?.agents[0];
    if (first && (!agent || !place.context)) location.replace(linkTo(newPlace(first.name)));
    else if (agent) refresh();
    document.title = agent ? `${agent.name} · mur` : 'mur';
    setMenuOpen(false);
    setCreating(false);
  }, [overview, place.agent, place.context]);

  if (!overview) {
    return (
      <p class="boot" role="status">
        {fault}
      </p>
    );
  }
  const created = (fresh: Overview, name: string): void => {
    location.hash = linkTo(newPlace(name));
    setOverview(fresh);
  };
  const create = (): void => {
    setCreating(true);
    setMenuOpen(false);
  };
  const isFirst = !overview.agents.length;
  return (
    <div class="app" data-menu={menuOpen}>
      {!isFirst && <Sidebar overview={overview} place={place} conversations={conversations} onCreate={create} />}
      <main>
        {!isFirst && (
          <header>
            <button
              type="button"
              class="icon menu"
              aria-label="Agents and conversations"
              aria-expanded={menuOpen}
              onClick={() => setMenuOpen(!menuOpen)}
            >
              <Icon name={menuOpen ? 'close' : 'menu'} />
            </button>
            <h1>{creating ? 'New agent' : agent?.name}</h1>
            {!creating && (
              <span class="tag" title="Its model">
                {agent?.model}
              </span>
            )}
          </header>
        )}
        {fault && (
          <p class="failure" role="alert">
            {fault}
          </p>
        )}
        {creating || isFirst ? (
          <NewAgent overview={overview} onCreated={created} onCancel={isFirst ? undefined : () => setCreating(false)} />
        ) : (
          agent &&
          place.context && <Conversation key={linkTo(place)} place={place} caveat={agent.caveat} onChange={refresh} />
        )}
      </main>
    </div>
  );
}
