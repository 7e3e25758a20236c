// Ranks shots by farthest-point sampling: the next is the one least like all that are chosen. Pure.
import { distance, nearestBlend } from './distance.ts';

export interface Shot {
  at: number;
  /** For how long it stands still. */
  stillSeconds: number;
  /**
   * After a `pop-up` the picture is as it was before, as with a toast or a flash.
   * A `transition` is one of the quick steps from one still picture to another, as in a wipe or a scroll.
   */
  kind?: 'pop-up' | 'transition';
  blocks: Uint8Array;
}

/** A shot counts in full when it stands still for `seconds`. A shorter one may be a step of a scroll or a dissolve. */
const SETTLED = { seconds: 2, leastWeight: 0.2 };
const WEIGHTS = { 'pop-up': 1, transition: 0.05 };
/** Being far in time from the chosen shots counts a little, so that steady movement is covered evenly. */
const GAP_POWER = 0.2;

interface Candidate {
  shot: Shot;
  /** The shot's distance from the most similar of the first `compared` chosen shots. */
  novelty: number;
  compared: number;
  worth: number;
}

/** The best `most` of shots that are in the order of time, starting with the first and the last. */
export function rankShots(shots: Shot[], weights: Float32Array, most: number): Shot[] {
  const chosen = shots.filter((_, i) => i === 0 || i === shots.length - 1);
  const left = shots.slice(1, -1).map((shot): Candidate => ({ shot, novelty: Infinity, compared: 0, worth: Infinity }));
  while (left.length && chosen.length < most) {
    // Worth only falls as more are chosen, so only the leader needs to be brought up to date.
    const leader = left.reduce((best, it) => (it.worth > best.worth ? it : best));
    if (leader.compared < chosen.length) compare(leader, chosen, weights);
    else chosen.push(...left.splice(left.indexOf(leader), 1).map(({ shot }) => shot));
  }
  return chosen;
}

function compare(candidate: Candidate, chosen: Shot[], weights: Float32Array): void {
  const { at, blocks, stillSeconds, kind } = candidate.shot;
  const gapTo = (other: Shot): number => Math.abs(other.at - at);
  // The nearest in time first: they are most alike, which cuts the other comparisons short.
  const nearest = chosen.toSorted((a, b) => gapTo(a) - gapTo(b));
  const fresh = new Set(chosen.slice(candidate.compared));
  const seen = nearest.filter((other) => fresh.has(other)).map((other) => other.blocks);
  const weight = kind ? WEIGHTS[kind] : weightOf(stillSeconds);
  const [before, after] = [nearest.find((it) => it.at < at), nearest.find((it) => it.at > at)];
  if (weight < 1 && before && after && (fresh.has(before) || fresh.has(after))) {
    seen.unshift(nearestBlend(blocks, before.blocks, after.blocks));
  }
  for (const other of seen) {
    candidate.novelty = Math.min(candidate.novelty, distance(blocks, other, weights, candidate.novelty));
  }
  candidate.compared = chosen.length;
  // The square root, since a change of twice the area is not twice as informative.
  candidate.worth = weight * Math.sqrt(1 + candidate.novelty) * Math.min(...chosen.map(gapTo)) ** GAP_POWER;
}

function weightOf(stillSeconds: number): number {
  return Math.min(1, Math.max(SETTLED.leastWeight, Math.sqrt(stillSeconds / SETTLED.seconds)));
}
