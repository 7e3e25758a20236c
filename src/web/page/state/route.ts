// Which agent and conversation is open, and what lies over it. Both are in the browser's history, so Back undoes them.

import { batch, computed, signal } from '@preact/signals';
import type { Output } from '../../../media/output.ts';
import type { AnswerSource } from '../../../search/result.ts';
import type { Shown } from '../../../turn/types.ts';
import type { Route } from '../server/calls.ts';
import type { Attachment } from './attachments.ts';

export type Overlay =
  | { kind: 'menu' }
  | { kind: 'new-agent' }
  | { kind: 'timeline' }
  | { kind: 'mask'; attachment: Attachment }
  /** `declined` has the ids of the turns to ask again with the new model. */
  | { kind: 'setup'; declined?: string[] }
  | { kind: 'delete'; context: string; title: string }
  | { kind: 'viewer'; shown: Shown }
  | { kind: 'output'; output: Output }
  | { kind: 'source'; source: AnswerSource }
  | { kind: 'remove-row'; tableId: string; rowId: string }
  | { kind: 'checker'; tableId: string; rowId?: string; pointer?: string }
  | { kind: 'picker'; attachment: Attachment; page?: number };

const hash = signal(location.hash);
const named = (key: string): string => new URLSearchParams(hash.value.slice(1)).get(key) ?? '';
export const agentName = computed(() => named('agent'));
const context = computed(() => named('context'));
export const place = computed<Route>(() => ({ agent: agentName.value, context: context.value }));

const shownOver = signal<Overlay>();
export const overlay = computed(() => shownOver.value);
let isClosing = false;

/** Where each agent was left, so that a look at another loses nothing. */
const lastContexts = new Map<string, string>();

export function linkTo({ agent, context }: Route): string {
  return `#${new URLSearchParams(context ? { agent, context } : { agent })}`;
}

export function go(to: Route, { replace = false } = {}): void {
  history[replace || shownOver.peek() ? 'replaceState' : 'pushState'](null, '', linkTo(to));
  readLocation();
}

export function goToAgent(agent: string): void {
  lastContexts.set(agentName.value, context.value);
  go({ agent, context: lastContexts.get(agent) ?? '' });
}

export function openOverlay(next: Overlay): void {
  if (!shownOver.value) history.pushState(null, '');
  shownOver.value = next;
}

export function closeOverlay(): void {
  if (!shownOver.value || isClosing) return;
  isClosing = true;
  history.back();
}

export function readLocation(): void {
  isClosing = false;
  batch(() => {
    hash.value = location.hash;
    shownOver.value = undefined;
  });
}
