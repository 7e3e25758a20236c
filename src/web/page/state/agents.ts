import { batch, computed, signal } from '@preact/signals';
import type { Overview } from '../../api.ts';
import { postAgent, postRestart } from '../server/calls.ts';
import { attempt } from './faults.ts';
import { agentName, go } from './route.ts';

/** `undefined` until it has loaded. */
export const overview = signal<Overview>();
/** `undefined` when there is none of the name that is open. */
export const agent = computed(() => overview.value?.agents.find(({ name }) => name === agentName.value));

/** An overview comes every second, so only one that differs is drawn. */
export function takeOverview(fresh: Overview): void {
  if (JSON.stringify(fresh) !== JSON.stringify(overview.value)) overview.value = fresh;
}

export async function createAgent(name: string, model: string): Promise<void> {
  const fresh = await postAgent(name, model);
  batch(() => {
    takeOverview(fresh);
    go({ agent: name, context: '' });
  });
}

export function restartAgent(): Promise<void> {
  return attempt(async () => takeOverview(await postRestart(agentName.value)));
}
