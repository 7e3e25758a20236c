// Ties the state to the browser and the server. Components only read signals and call actions.
import { computed, effect, untracked } from '@preact/signals';
import type { LiveMessage, Overview } from '../../api.ts';
import { Connection } from '../server/connection.ts';
import { isReachable, UNREACHABLE } from '../server/http.ts';
import { agent, overview, startAgent, startFault, takeOverview } from './agents.ts';
import { listLoader, resetList } from './conversations.ts';
import { resumeDelivery } from './delivery.ts';
import { rereadDraft } from './draft.ts';
import { actionFault, clearAgentsFault, liveFault } from './faults.ts';
import { agentName, go, place, readLocation } from './route.ts';
import { reload } from './sending.ts';
import { hear, resetThread, runningId, threadLoader } from './thread.ts';

export function start(): void {
  addEventListener('popstate', readLocation);
  addEventListener('storage', ({ key }) => key && rereadDraft(key));

  effect(() => {
    const [first] = overview.value?.agents ?? [];
    if (first && !agentName.value) go({ agent: first.name, context: '' }, { replace: true });
  });
  effect(() => {
    document.title = agentName.value ? `${agentName.value} · mur` : 'mur';
  });
  agentName.subscribe(resetList);
  place.subscribe(() => {
    resetThread();
    actionFault.value = '';
  });
  isReachable.subscribe((now) => {
    if (now && actionFault.value === UNREACHABLE) actionFault.value = '';
  });
  const exists = computed(() => Boolean(agent.value));
  computed(() => agent.value?.pid).subscribe((pid) => pid && clearAgentsFault());
  effect(() => void (exists.value && listLoader.load()));
  effect(() => void (exists.value && threadLoader.load()));
  place.subscribe(() => void resumeDelivery());

  const connection = new Connection({ onMessage, onDown });
  effect(() => {
    const id = runningId.value;
    connection.follow(id ? { agent: untracked(() => agentName.value), id } : undefined);
  });
}

function onDown(cause: string): void {
  liveFault.value = cause;
}

function onMessage(message: LiveMessage): void {
  if (message.type === 'overview') onOverview(message.overview);
  else if (message.type === 'fault') onDown(message.text);
  else hear(message);
}

function onOverview(fresh: Overview): void {
  const before = agent.value;
  // An action that failed for the same cause would work now.
  if (actionFault.value === liveFault.value) actionFault.value = '';
  liveFault.value = '';
  takeOverview(fresh);

  const now = agent.value;
  if (!before || !now) return;
  if (now.pid) startFault.value = '';
  else if (startFault.value === UNREACHABLE || (startFault.value && now.model !== before.model)) void startAgent();
  const hasFailed = listLoader.fault.value || threadLoader.fault.value;
  if (now.revision !== before.revision || (now.pid && hasFailed)) void reload();
}
