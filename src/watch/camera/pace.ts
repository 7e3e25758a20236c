// Whether a camera's frames keep up with the time that passes. Where they do not, a visit may pass unseen. Pure.
import { SECOND } from '../../base/duration.ts';

/** The decoded frames must cover this share of the time that passes. */
const LEAST_SHARE = 0.8;
/** One frame covers at most this much time, unless the watch looks even less often. The rest is a hole. */
const FRAME_MS = 2 * SECOND;
/** A stream that is behind by more than so many such frames is starved. */
const MAX_FRAMES_BEHIND = 2;

/** `late` is not decided yet. If it turns out to be starved, that began when the stream was last `in-time`. */
export type Timing = 'in-time' | 'late' | 'starved';

/** Each `nowMs` is on a clock that never jumps. */
export class Pace {
  readonly #frameMs: number;
  #lastFrame?: { streamMs: number; nowMs: number };
  #nowMs = 0;
  #behindMs = 0;
  #isStarved = false;
  /** Since the last `take`. */
  #timing: Timing = 'late';

  constructor(everyMs: number) {
    this.#frameMs = Math.max(FRAME_MS, everyMs);
  }

  /** Notes a decoded frame, with its time in the stream. */
  see(streamMs: number, nowMs: number): void {
    this.#advance(nowMs);
    const last = this.#lastFrame ?? { streamMs, nowMs };
    // A camera's clock may stand still, or start anew.
    const step = streamMs > last.streamMs ? streamMs - last.streamMs : nowMs - last.nowMs;
    this.#lastFrame = { streamMs, nowMs };
    this.#behindMs = Math.max(0, this.#behindMs - Math.min(step, this.#frameMs));
    if (this.#behindMs) return;
    this.#isStarved = false;
    if (this.#timing === 'late') this.#timing = 'in-time';
  }

  /** How it went since the last call. A burst that has caught up since does not undo `starved`: it was not looked at. */
  take(nowMs: number): Timing {
    this.#advance(nowMs);
    const timing = this.#timing;
    this.#timing = 'late';
    return timing;
  }

  #advance(nowMs: number): void {
    if (this.#lastFrame) this.#behindMs += LEAST_SHARE * (nowMs - this.#nowMs);
    this.#nowMs = nowMs;
    if (this.#behindMs > MAX_FRAMES_BEHIND * this.#frameMs) {
      this.#isStarved = true;
      // What was missed is a gap, so only a little must be made up to show that the stream is back.
      this.#behindMs = this.#frameMs / 2;
    }
    if (this.#isStarved) this.#timing = 'starved';
  }
}
