import type { JSX } from 'preact';
import { focusMessage } from '../composer/focus.ts';
import { agent, overview } from '../state/agents.ts';
import { search, words } from '../state/conversations.ts';
import { agentName, go, goToAgent, openOverlay } from '../state/route.ts';
import { Icon } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { ConversationList } from './conversation-list.tsx';

export function Sidebar(): JSX.Element {
  const begin = (): void => {
    go({ agent: agentName.value, context: '' });
    focusMessage();
  };
  return (
    <aside class="sidebar" aria-label="Sidebar">
      <p class="brand">mur</p>
      <div class="row">
        <select
          aria-label="Agent"
          value={agent.value?.name ?? ''}
          onChange={(event) => goToAgent(event.currentTarget.value)}
        >
          {!agent.value && <option value="">Choose an agent</option>}
          {overview.value?.agents.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button type="button" class="skip primary" onClick={focusMessage}>
          Skip to the question
        </button>
        <IconButton class="framed" icon="plus" label="New agent" onClick={() => openOverlay({ kind: 'new-agent' })} />
      </div>
      {agent.value && (
        <>
          <button type="button" class="framed" onClick={begin}>
            <Icon name="edit" />
            New conversation
          </button>
          <button type="button" class="framed" onClick={() => openOverlay({ kind: 'timeline' })}>
            <Icon name="picture" />
            Timeline
          </button>
          <search>
            <Icon name="search" />
            <input
              type="search"
              aria-label="Search conversations"
              placeholder="Search"
              value={words.value}
              onInput={(event) => search(event.currentTarget.value)}
            />
          </search>
          <ConversationList />
        </>
      )}
    </aside>
  );
}
