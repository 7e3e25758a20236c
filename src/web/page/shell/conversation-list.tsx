import type { JSX } from 'preact';
import { list, listLoader, offset, PAGE_SIZE } from '../state/conversations.ts';
import { place } from '../state/route.ts';
import { IconButton } from '../widgets/icon-button.tsx';
import { moveFocus } from '../widgets/move-focus.ts';
import { ConversationRow } from './conversation-row.tsx';

/** One stop for Tab. The arrow keys move within it. */
export function ConversationList(): JSX.Element {
  const { conversations = [], total = 0, offset: first = 0 } = list.value ?? {};
  const stop = conversations.find(({ contextId }) => contextId === place.value.context) ?? conversations[0];
  const last = Math.min(total, first + PAGE_SIZE);
  const turnTo = (next: number): void => {
    offset.value = next;
  };
  return (
    <nav aria-label="Conversations">
      <p class="muted" role="status">
        {!list.value && listLoader.fault.value && 'The conversations could not be loaded.'}
        {list.value && !total && (list.value.words ? 'No conversation has those words.' : 'No conversations yet.')}
      </p>
      {/* Firefox would make what scrolls a stop of its own. */}
      <ul key={first} tabIndex={-1} onKeyDown={(event) => moveFocus(event, 'a')}>
        {conversations.map((summary) => (
          <ConversationRow key={summary.contextId} summary={summary} isTabStop={summary === stop} />
        ))}
      </ul>
      {total > PAGE_SIZE && (
        <div class="pager">
          <IconButton
            class="small"
            icon="previous"
            label="Newer"
            isOff={!first}
            onClick={() => turnTo(first - PAGE_SIZE)}
          />
          <small role="status">
            {first + 1}–{last} of {total.toLocaleString()}
          </small>
          <IconButton class="small" icon="next" label="Older" isOff={last === total} onClick={() => turnTo(last)} />
        </div>
      )}
    </nav>
  );
}
