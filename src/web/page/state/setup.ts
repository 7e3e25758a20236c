// Choosing a model: finding what the user has, and making one the default and the open agent's.
import { batch, signal } from '@preact/signals';
import { messageOf } from '../../../base/errors.ts';
import type { Chosen, SetupEvent, SetupFacts, SetupRequest } from '../../api.ts';
import { getOverview, postFind, postModel, postUse } from '../server/calls.ts';
import { agent, takeOverview } from './agents.ts';
import { askAllAgain } from './asking.ts';
import { closeOverlay } from './route.ts';
import type { ThreadTurn } from './thread.ts';

export type Work =
  | Extract<SetupEvent, { type: 'progress' | 'checking' }>
  | { type: 'finding' | 'starting' }
  | { type: 'switching'; agent: string; key: string };

export const facts = signal<SetupFacts>();
/** What is being waited for. */
export const work = signal<Work>();
export const chosen = signal<Chosen>();
export const setupFault = signal('');

/** The address that `facts` were found at, in place of the usual ports. */
let address: string | undefined;
let running = new AbortController();

/** The server stops too: a pull resumes the next time, and a model that is not proved yet is not written. */
export function cancelSetup(): void {
  running.abort();
  work.value = undefined;
}

export function resetSetup(): void {
  cancelSetup();
  batch(() => {
    facts.value = undefined;
    chosen.value = undefined;
    setupFault.value = '';
  });
}

export function findModels(url?: string): Promise<void> {
  return run({ type: 'finding' }, async (signal) => {
    facts.value = await postFind(url, signal);
    address = url;
  });
}

/** With `declined`, the dialog then closes, and those turns are asked again. */
export function chooseModel(pick: SetupRequest['pick'], declined: ThreadTurn[]): Promise<void> {
  const name = agent.value?.name;
  return run({ type: 'starting' }, async (signal) => {
    const outcome = await prove({ url: address, pick }, signal);
    const { key } = outcome;
    if (name) work.value = { type: 'switching', agent: name, key };
    const fresh = await (name ? postModel(name, key) : getOverview()).catch((error: unknown) => {
      throw new Error(`${key} is the default now, but ${name} could not start with it.\n${messageOf(error)}`);
    });
    takeOverview(fresh);
    if (signal.aborted) return;
    chosen.value = outcome;
    if (!declined.length) return;
    closeOverlay();
    void askAllAgain(declined);
  });
}

async function prove(request: SetupRequest, signal: AbortSignal): Promise<Chosen> {
  for await (const event of postUse(request, signal)) {
    if (event.type === 'chosen') return event.chosen;
    if (event.type === 'failed') throw new Error(event.message);
    work.value = event;
  }
  throw new Error('The connection to `mur web` broke off. Try again.');
}

async function run(first: Work, action: (signal: AbortSignal) => Promise<void>): Promise<void> {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  batch(() => {
    work.value = first;
    setupFault.value = '';
  });
  const fault = await action(signal).then(() => '', messageOf);
  if (signal.aborted) return;
  batch(() => {
    work.value = undefined;
    setupFault.value = fault;
  });
}
