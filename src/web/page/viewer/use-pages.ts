import { useState } from 'preact/hooks';
import type { Size } from '../../../image/geometry.ts';
import { inMilliseconds } from '../../../media/video/time-range.ts';
import type { Shown } from '../../../turn/types.ts';
import { getFacts } from '../server/calls.ts';
import { agentName } from '../state/route.ts';
import { useLoaded } from '../widgets/use-loaded.ts';

/** A page or a moment. With a page, an animation is leafed frame by frame; without, it is a video. */
export interface Spot {
  page?: number;
  at?: number;
}

export interface Pages {
  page: number;
  count: number;
  /** Of a video: the moment that is open, and its length. */
  at?: number;
  seconds?: number;
  /** Of this page, once it is known. */
  size?: Size;
  fault?: string;
  goTo(spot: Spot): void;
  /** `turnTo` and `seek` stop at the file's start and end. */
  turnTo(page: number): void;
  seek(at: number): void;
  /** Turns the page with the arrow keys. */
  onKeyDown(event: KeyboardEvent): void;
}

/** Leafing through an original, or scrubbing it. */
export function usePages(sha256: string | undefined, first: Spot): Pages {
  const [spot, goTo] = useState(first);
  const { page = 1 } = spot;
  const { value: facts, fault } = useLoaded(
    async () => (sha256 ? { page, ...(await getFacts(agentName.value, sha256, page)) } : undefined),
    [sha256, page],
  );
  const seconds = spot.page ? undefined : facts?.seconds;
  const count = seconds === undefined ? (facts?.pages ?? 1) : 1;
  const turnTo = (next: number): void => goTo({ page: Math.min(Math.max(1, Math.round(next) || page), count) });
  const onKeyDown = ({ key, target, altKey }: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const isTyping = target instanceof HTMLInputElement && target.type !== 'checkbox';
    if (step && count > 1 && !altKey && !isTyping) turnTo(page + step);
  };
  return {
    page,
    count,
    at: seconds === undefined ? undefined : (spot.at ?? 0),
    seconds,
    size: facts?.page === page ? facts : undefined,
    fault,
    goTo,
    turnTo,
    seek: (at) => goTo({ at: inMilliseconds(Math.min(Math.max(0, at), seconds ?? 0)) }),
    onKeyDown,
  };
}

/** Where the first picture that the model got of it comes from. */
export function firstSpotOf({ receipt, view }: Shown): Spot {
  const first = receipt.status === 'withheld' ? undefined : receipt.sent[0];
  return first?.at === undefined ? { page: first?.page ?? view?.page ?? 1 } : { at: first.at };
}
