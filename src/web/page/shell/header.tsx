import type { JSX } from 'preact';
import { agent, restartAgent } from '../state/agents.ts';
import { list } from '../state/conversations.ts';
import { agentName, closeOverlay, openOverlay, overlay, place } from '../state/route.ts';
import { lastId } from '../state/thread.ts';
import { IconButton } from '../widgets/icon-button.tsx';

export function Header(): JSX.Element {
  const { model, describer, nextModel } = agent.value ?? {};
  const { context } = place.value;
  const isMenuOpen = overlay.value?.kind === 'menu';
  const title = list.value?.conversations.find(({ contextId }) => contextId === context)?.title ?? '';
  return (
    <header class="bar">
      <IconButton
        class="menu"
        icon={isMenuOpen ? 'close' : 'menu'}
        label="Agents and conversations"
        aria-expanded={isMenuOpen}
        onClick={() => (isMenuOpen ? closeOverlay() : openOverlay({ kind: 'menu' }))}
      />
      <h1>{agentName.value}</h1>
      {model && (
        <button
          type="button"
          class="tag"
          title="The model that gets what you send. Choose another"
          onClick={() => openOverlay({ kind: 'setup' })}
        >
          {describer ? `${model}, described by ${describer}` : model}
        </button>
      )}
      {nextModel && (
        <button type="button" class="link" onClick={restartAgent}>
          Restart with {nextModel}
        </button>
      )}
      {lastId.value && (
        <IconButton
          class="last"
          icon="trash"
          label="Delete this conversation"
          onClick={() => openOverlay({ kind: 'delete', context, title })}
        />
      )}
    </header>
  );
}
