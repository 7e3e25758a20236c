import type { JSX } from 'preact';
import { IconButton } from '../widgets/icon-button.tsx';
import type { Pages } from './use-pages.ts';

export function Pager({ pages: { page, count, turnTo } }: { pages: Pages }): JSX.Element | null {
  if (count < 2) return null;
  return (
    <div class="pager">
      <IconButton
        class="small"
        icon="previous"
        label="Previous page"
        isOff={page === 1}
        onClick={() => turnTo(page - 1)}
      />
      <input
        type="number"
        aria-label="Page"
        min={1}
        max={count}
        value={page}
        onInput={({ currentTarget: field }) => field.value && field.validity.valid && turnTo(field.valueAsNumber)}
        onChange={(event) => turnTo(event.currentTarget.valueAsNumber)}
      />
      <small>of {count}</small>
      <IconButton class="small" icon="next" label="Next page" isOff={page === count} onClick={() => turnTo(page + 1)} />
    </div>
  );
}
