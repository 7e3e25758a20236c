import { useState } from 'preact/hooks';
import type { Size } from '../../../vision/geometry.ts';
import { getFacts } from '../server/calls.ts';
import { agentName } from '../state/place.ts';
import { useLoaded } from '../widgets/use-loaded.ts';

export interface Pages {
  page: number;
  count: number;
  /** Of this page, once it is known. */
  size?: Size;
  fault?: string;
  turnTo(page: number): void;
  /** Turns the page with the arrow keys. */
  onKeyDown(event: KeyboardEvent): void;
}

/** Leafing through an original. */
export function usePages(sha256: string | undefined, first = 1): Pages {
  const [page, setPage] = useState(first);
  const { value: facts, fault } = useLoaded(
    async () => (sha256 ? { page, ...(await getFacts(agentName.value, sha256, page)) } : undefined),
    [sha256, page],
  );
  const count = facts?.pages ?? 1;
  const turnTo = (next: number): void => setPage(Math.min(Math.max(1, Math.round(next) || page), count));
  const onKeyDown = ({ key, target, altKey }: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && !altKey && !(target instanceof HTMLInputElement && target.type !== 'checkbox')) turnTo(page + step);
  };
  return { page, count, size: facts?.page === page ? facts : undefined, fault, turnTo, onKeyDown };
}
