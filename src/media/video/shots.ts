// The different pictures that a video shows one after another, each at the moment when it has settled. Pure.
import { distance, hasMoved, NOISE } from './distance.ts';
import { rankShots, type Shot } from './rank-shots.ts';

/** A picture that stands still for so long has settled. */
const SETTLED_SECONDS = 0.5;
/** The picture is back as it was when less than this share of a change is left. */
const BACK = 0.2;
/** A transition is over within `seconds`, and has at least `steps`, each of which stands for less than `stepSeconds`. */
const TRANSITION = { seconds: 4, steps: 3, stepSeconds: 0.25 };

/** Holds the best `most` of any number of shots, in level memory. */
export class Shots {
  count = 0;
  readonly #most: number;
  #shots: Shot[] = [];
  /** The shots of the last few seconds and the one before them, even those that have been dropped. */
  readonly #recent: Shot[] = [];
  /** Since when the picture has stood still, and how it looked then. */
  #rest?: Pick<Shot, 'at' | 'blocks'>;
  /** How often each value of `blocks` has changed. A spinner or a playing film changes all the time, and a toast twice. */
  #changes = new Uint32Array(0);

  constructor(most: number) {
    this.#most = most;
  }

  /** Starts a shot. */
  add(at: number, blocks: Uint8Array): void {
    const [before, last] = [this.#recent.at(-2), this.#recent.at(-1)];
    this.#endShot(at);
    if (last) this.#countChanges(last.blocks, blocks);
    else this.#changes = new Uint32Array(blocks.length);
    if (before && last && isBack(before.blocks, last.blocks, blocks)) last.kind = 'pop-up';
    const shot = { at, stillSeconds: 0, blocks };
    this.#rest = { at, blocks };
    this.#shots.push(shot);
    this.#recent.push(shot);
    while ((this.#recent[1]?.at ?? at) < at - TRANSITION.seconds) this.#recent.shift();
    this.count++;
    if (this.#shots.length > 2 * this.#most) this.#shots = this.#ranked().sort((a, b) => a.at - b.at);
  }

  /** A later sample of the last shot. The end of a dissolve is too faint to start a shot, but has not settled yet. */
  extend(at: number, blocks: Uint8Array): void {
    if (!this.#rest || !hasMoved(this.#rest.blocks, blocks)) return;
    this.#restUntil(at);
    this.#rest = { at, blocks };
  }

  /** The times of the best: the first, the last, and then the most telling. `end` is that of the last sample. */
  timesUntil(end: number): number[] {
    this.#endShot(end);
    return this.#ranked().map(({ at }) => at);
  }

  /** If it has settled, the shots since the one that settled before it may have been a transition. */
  #endShot(end: number): void {
    this.#restUntil(end);
    const [earlier, to] = [this.#recent.slice(0, -1), this.#recent.at(-1)];
    const from = earlier.findLast(hasSettled);
    if (!from || !to || !hasSettled(to)) return;
    const steps = earlier.slice(earlier.indexOf(from) + 1);
    if (steps.length < TRANSITION.steps) return;
    for (const step of steps) {
      const isQuick = step.stillSeconds < TRANSITION.stepSeconds;
      if (isQuick && !isBack(from.blocks, step.blocks, to.blocks)) step.kind ??= 'transition';
    }
  }

  /** A shot is shown at its longest rest, or at the first that is long enough. */
  #restUntil(end: number): void {
    const [shot, rest] = [this.#recent.at(-1), this.#rest];
    if (!shot || !rest || end - rest.at <= shot.stillSeconds + 0.001) return;
    if (!hasSettled(shot) && this.count > 1) Object.assign(shot, rest);
    shot.stillSeconds = end - rest.at;
  }

  #countChanges(a: Uint8Array, b: Uint8Array): void {
    const changes = this.#changes;
    for (let i = 0; i < a.length; i++) {
      if (Math.abs((a[i] ?? 0) - (b[i] ?? 0)) > NOISE) changes[i] = (changes[i] ?? 0) + 1;
    }
  }

  #ranked(): Shot[] {
    const weights = Float32Array.from(this.#changes, (changes) => 1 / Math.sqrt(1 + changes));
    return rankShots(this.#shots, weights, this.#most);
  }
}

function hasSettled({ stillSeconds }: Shot): boolean {
  return stillSeconds >= SETTLED_SECONDS;
}

function isBack(before: Uint8Array, between: Uint8Array, after: Uint8Array): boolean {
  return distance(before, after) < BACK * distance(between, after);
}
