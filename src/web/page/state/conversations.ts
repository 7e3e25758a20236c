// The list of the open agent's conversations: a page of them, or of those that match a search.
import { batch, computed, signal } from '@preact/signals';
import type { ConversationList } from '../../api.ts';
import { getConversations, postForget } from '../server/calls.ts';
import { afterStart } from './agents.ts';
import { discardDrafts } from './draft.ts';
import { Loader } from './loader.ts';
import { agentName, closeOverlay, go, place } from './route.ts';

export const PAGE_SIZE = 50;

export const words = signal('');
export const offset = signal(0);
/** `undefined` until it has loaded. Its `words` and `offset` are those of these rows, and lag behind what is asked for. */
export const list = signal<ConversationList & { words: string; offset: number }>();

export const listLoader = new Loader(
  computed(() => ({ agent: agentName.value, words: words.value, offset: offset.value })),
  ({ agent, ...query }) => afterStart(() => getConversations(agent, { ...query, limit: PAGE_SIZE })),
  (fresh) => {
    // The last row of a later page has been deleted.
    if (!fresh.conversations.length && offset.value) offset.value -= PAGE_SIZE;
    else list.value = { ...fresh, words: words.value, offset: offset.value };
  },
);

export function search(typed: string): void {
  batch(() => {
    words.value = typed;
    offset.value = 0;
  });
}

export function resetList(): void {
  search('');
  list.value = undefined;
  listLoader.fault.value = '';
}

export async function deleteConversation(context: string): Promise<void> {
  const agent = agentName.value;
  await postForget({ agent, context });
  discardDrafts({ agent, context });
  if (context === place.value.context) go({ agent, context: '' });
  else closeOverlay();
  await listLoader.load();
}
