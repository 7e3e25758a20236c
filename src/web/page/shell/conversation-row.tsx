import type { JSX } from 'preact';
import type { Summary } from '../../api.ts';
import { go, linkTo, openOverlay, place } from '../state/route.ts';
import { IconButton } from '../widgets/icon-button.tsx';

/** An id that nobody chose, and that so is no name. */
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const TIME = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'short' });

export function ConversationRow({ summary, isTabStop }: { summary: Summary; isTabStop: boolean }): JSX.Element {
  const { contextId: context, title, updatedAt } = summary;
  const target = { ...place.value, context };
  const open = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(target);
  };
  const askToDelete = (): void => openOverlay({ kind: 'delete', context, title });
  return (
    <li>
      <a
        href={linkTo(target)}
        tabIndex={isTabStop ? 0 : -1}
        aria-current={context === place.value.context && 'page'}
        aria-keyshortcuts="Delete"
        onClick={open}
        onKeyDown={({ key }) => key === 'Delete' && askToDelete()}
      >
        <span>{title}</span>
        <time dateTime={updatedAt}>
          {!UUID.test(context) && `${context} · `}
          {TIME.format(new Date(updatedAt))}
        </time>
      </a>
      <IconButton class="small" icon="trash" label={`Delete ${title}`} tabIndex={-1} onClick={askToDelete} />
    </li>
  );
}
