import { batch, computed, signal } from '@preact/signals';
import { messageOf } from '../../../base/errors.ts';
import type { Overview } from '../../api.ts';
import { postAgent, postRestart, postStart } from '../server/calls.ts';
import { attempt } from './faults.ts';
import { agentName, go } from './route.ts';

/** `undefined` until it has loaded. */
export const overview = signal<Overview>();
/** `undefined` when there is none of the name that is open. */
export const agent = computed(() => overview.value?.agents.find(({ name }) => name === agentName.value));

/** Why the open agent could not be started. Its conversations are read all the same. */
export const startFault = signal('');
let starting: { name: string; ended: Promise<unknown> } | undefined;

/** Never rejects. */
export function startAgent(): Promise<unknown> {
  const name = agentName.value;
  startFault.value = '';
  const ended = postStart(name).catch((error: unknown) => {
    if (name === agentName.value) startFault.value = messageOf(error);
  });
  starting = { name, ended };
  return ended;
}

/** The first read of an agent that was opened starts it, which ends the turns that a crash left open. */
export function afterStart<Result>(read: () => Promise<Result>): Promise<Result> {
  return (starting?.name === agentName.value ? starting.ended : startAgent()).then(read);
}

export function isGranted(path: string): boolean {
  return agent.value?.grants.some((grant) => `${path}/`.startsWith(grant.replace(/\/?$/, '/'))) ?? false;
}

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
