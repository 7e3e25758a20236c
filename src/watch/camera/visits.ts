// Cuts a fixed camera's frames into visits, and keeps the frames that show each best. Pure.
import { MINUTE, SECOND } from '../../base/duration.ts';
import { sameSize } from '../../image/geometry.ts';
import { hasChanged } from '../../media/video/change.ts';
import { type Foreground, foregroundOf, forRowsOf, isGhost, type Sample } from './foreground.ts';

export interface Frame {
  bytes: Buffer;
  sample: Sample;
  at: Date;
  /** On a clock that never jumps. */
  ms: number;
}

/** A visit is over when the scene has been empty for so long. */
const EMPTY_MS = 1.2 * SECOND;
/** What stands still for so long becomes part of the scene, such as a parked car. */
const STILL_MS = 30 * SECOND;
/** Something much smaller than the visitor was left behind, such as a parcel, and the visit is over sooner. */
const LEFT_BEHIND = { share: 1 / 3, ms: 2 * SECOND };
/** How far each frame draws the background, and each block's unrest, towards itself. */
const LEARNING = { background: 0.2, unrest: 0.03 };
const MAX_EARLIER_SCENES = 4;
const MAX_CANDIDATES = 16;

export class Visit {
  readonly at: Date;
  readonly ms: number;
  readonly #candidates: (Frame & { score: number })[] = [];

  constructor({ at, ms }: Frame) {
    this.at = at;
    this.ms = ms;
  }

  /** Keeps a bounded number, spread over the visit: of the two that are closest in time, the poorer goes. */
  add(frame: Frame, { share, isAtEdge }: Foreground): void {
    const all = this.#candidates;
    all.push({ ...frame, score: isAtEdge ? share / 4 : share });
    if (all.length <= MAX_CANDIDATES) return;
    const steps = all.slice(1).map(({ ms }, i) => ms - (all[i]?.ms ?? 0));
    const first = steps.indexOf(Math.min(...steps));
    all.splice((all[first]?.score ?? 0) < (all[first + 1]?.score ?? 0) ? first : first + 1, 1);
  }

  /** For a visitor who was in the `first` frame already, which was taken for the empty `scene`. */
  rescore(first: Frame, scene: Sample): void {
    for (const frame of [first, ...this.#candidates.splice(0)]) {
      const foreground = foregroundOf(frame.sample, scene.rgb);
      if (foreground.share || frame === first) this.add(frame, foreground);
    }
  }

  /** The best of each of `most` stretches, in order, without those that show little or the same as another. */
  best(most: number): Frame[] {
    // A visitor is largest while passing the camera, on the way in or out. A lone frame should show what came between.
    const margin = most === 1 ? this.#candidates.length >> 2 : 0;
    const all = this.#candidates.slice(margin, this.#candidates.length - margin);
    const top = Math.max(...all.map(({ score }) => score));
    const chosen: Frame[] = [];
    for (let i = 0; i < most; i++) {
      const stretch = all.slice(Math.floor((i * all.length) / most), Math.floor(((i + 1) * all.length) / most));
      const [frame] = stretch.sort((a, b) => b.score - a.score);
      if (frame && frame.score >= top / 10 && chosen.every(({ sample }) => hasChanged(sample, frame.sample)))
        chosen.push(frame);
    }
    return chosen;
  }
}

export class Visits {
  #scene?: { sample: Sample; background: Float32Array; unrest: Float32Array };
  /** The frame that the scene began with, for as long as a visitor may turn out to have been in it. */
  #first?: Frame;
  /** How the scene looked before something stayed in it. A return to one of these is no event. */
  #earlier: Float32Array[] = [];
  /** From the first frame in which something stands out. `still` is the frame since which nothing has moved. */
  #presence?: { seenMs: number; peak: number; still: Frame };
  /** The part of the presence that has not been given out yet. */
  #visit?: Visit;

  get isUnderWay(): boolean {
    return Boolean(this.#presence);
  }

  /** The start of the visit that has not been given out yet. */
  get pendingSince(): Date | undefined {
    return this.#visit?.at;
  }

  /** Gives a visit when it has ended, and each minute while it goes on. */
  see(frame: Frame): Visit | undefined {
    const { sample, ms } = frame;
    if (!this.#scene || !sameSize(sample, this.#scene.sample)) {
      const visit = this.#takeAsScene(frame);
      [this.#earlier, this.#first] = [[], frame];
      return visit;
    }
    const foreground = foregroundOf(sample, this.#scene.background, this.#scene.unrest);
    this.#learn(sample, foreground);
    if (!foreground.share) {
      if (this.#first && ms - this.#first.ms >= STILL_MS) this.#first = undefined;
      return this.#presence && ms - this.#presence.seenMs >= EMPTY_MS ? this.interrupt() : undefined;
    }
    const isBack = this.#earlier.some((background) => !foregroundOf(sample, background, this.#scene?.unrest).share);
    if (isBack) return this.#takeAsScene(frame);

    const { peak = 0, still = frame } = this.#presence ?? {};
    const hasMoved = foregroundOf(sample, still.sample.rgb, this.#scene.unrest).share > 0;
    this.#presence = { seenMs: ms, peak: Math.max(peak, foreground.share), still: hasMoved ? frame : still };
    this.#visit ??= new Visit(frame);
    this.#visit.add(frame, foreground);

    const stillMs = ms - this.#presence.still.ms;
    if (this.#first && stillMs >= EMPTY_MS && isGhost(sample, this.#scene.background, foreground)) {
      this.#visit.rescore(this.#first, sample);
      // A return to that frame would be a visit, so it is not kept as an earlier scene.
      this.#scene = undefined;
      return this.#takeAsScene(frame);
    }
    if (stillMs >= (foreground.share < LEFT_BEHIND.share * peak ? LEFT_BEHIND.ms : STILL_MS))
      return this.#takeAsScene(frame);
    return ms - this.#visit.ms >= MINUTE ? this.#takeVisit() : undefined;
  }

  /** Ends the visit that is under way, if any. */
  interrupt(): Visit | undefined {
    this.#presence = undefined;
    return this.#takeVisit();
  }

  #takeVisit(): Visit | undefined {
    const visit = this.#visit;
    this.#visit = undefined;
    return visit;
  }

  #takeAsScene(frame: Frame): Visit | undefined {
    const { sample } = frame;
    const before = this.#scene && sameSize(sample, this.#scene.sample) ? this.#scene : undefined;
    if (before) this.#earlier = [before.background, ...this.#earlier].slice(0, MAX_EARLIER_SCENES);
    // Another visitor, or the same one, may be in this frame too.
    this.#first &&= frame;
    const unrest = before?.unrest ?? new Float32Array(sample.blocks.length / 3);
    this.#scene = { sample, background: Float32Array.from(sample.rgb), unrest };
    return this.interrupt();
  }

  /** The background follows the light, but not what stands out of it. */
  #learn({ rgb, width }: Sample, { share, changed, residuals }: Foreground): void {
    if (!this.#scene) return;
    const { background, unrest } = this.#scene;
    // During a visit, a visitor's faint outline must not sink into the background either.
    const rate = share ? LEARNING.background / 10 : LEARNING.background;
    const follow = (from: number, to: number): void => {
      for (let at = from; at < to; at++) background[at] = (1 - rate) * (background[at] ?? 0) + rate * (rgb[at] ?? 0);
    };
    for (let block = 0; block < changed.length; block++) {
      if (!share || !changed[block]) forRowsOf(block, width, follow);
      if (!share)
        unrest[block] = (1 - LEARNING.unrest) * (unrest[block] ?? 0) + LEARNING.unrest * (residuals[block] ?? 0);
    }
  }
}
