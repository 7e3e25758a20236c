import type { JSX } from 'preact';
import { originalUrl } from '../server/calls.ts';
import { agentName } from '../state/route.ts';
import { useInView } from './use-in-view.ts';
import type { Pages } from './use-pages.ts';

/** A document may have 10,000 pages, so the rail holds the stretch that the open page is in. */
const STRETCH = 100;
const THUMBNAIL_EDGE = 240;

interface Props {
  sha256: string;
  pages: Pages;
  chosen: number[];
  onToggle(page: number): void;
}

export function PageRail({ sha256, pages: { page: open, count, turnTo }, chosen, onToggle }: Props): JSX.Element {
  const inView = useInView<HTMLLIElement>([open]);
  const before = Math.floor((open - 1) / STRETCH) * STRETCH;
  const numbers = Array.from({ length: Math.min(STRETCH, count - before) }, (_, i) => before + i + 1);
  return (
    <ol class="rail" aria-label="All pages">
      {numbers.map((page) => (
        <li key={page} ref={page === open ? inView : undefined} aria-current={page === open && 'page'}>
          <button type="button" tabIndex={-1} aria-label={`Show page ${page}`} onClick={() => turnTo(page)}>
            <img src={originalUrl(agentName.value, sha256, { page, edge: THUMBNAIL_EDGE })} alt="" loading="lazy" />
          </button>
          <label>
            <input
              type="checkbox"
              tabIndex={page === open ? 0 : -1}
              aria-label={`Choose page ${page}`}
              checked={chosen.includes(page)}
              onChange={() => onToggle(page)}
            />
            {page}
          </label>
        </li>
      ))}
    </ol>
  );
}
