// The different pictures that a video shows one after another, ranked by what a viewer would miss without each. Pure.

/** Less is compression, and more says no more. In levels of 255. */
const STEP = { least: 3, most: 32 };
/** A picture that stays for less is mostly a step of a scroll or a fade. */
const PASSING = { seconds: 0.15, worth: 0.25 };

interface Shot {
  at: number;
  /** The last has not ended yet. */
  seconds: number;
  blocks: Uint8Array;
}

/** Holds the best `most` of any number of shots, in level memory. */
export class Shots {
  count = 0;
  readonly #most: number;
  #shots: Shot[] = [];
  /** How often each value of `blocks` has changed. A spinner or a playing film changes all the time, and a toast twice. */
  #changes?: Uint32Array;

  constructor(most: number) {
    this.#most = most;
  }

  add(at: number, blocks: Uint8Array): void {
    this.#changes ??= new Uint32Array(blocks.length);
    const last = this.#shots.at(-1);
    if (last) {
      last.seconds = at - last.at;
      for (let i = 0; i < blocks.length; i++) {
        if (stepAt(blocks, last.blocks, i)) this.#changes[i] = (this.#changes[i] ?? 0) + 1;
      }
    }
    this.#shots.push({ at, seconds: 0, blocks });
    this.count++;
    if (this.#shots.length > 2 * this.#most) this.#shots = this.#ranked().sort((a, b) => a.at - b.at);
  }

  /** When the best start: the first, the last, and then the most telling. */
  get times(): number[] {
    return this.#ranked().map(({ at }) => at);
  }

  /** Takes out the shot that adds least to its two neighbours, again and again. The last to go is the best. */
  #ranked(): Shot[] {
    const left = [...this.#shots];
    const distanceAfter = (i: number): number => this.#distance(left[i], left[i + 1]);
    const distances = left.map((_, i) => distanceAfter(i));
    const worthOf = ({ seconds }: Shot, i: number): number => {
      const [before, after] = [left[i - 1], left[i + 1]];
      if (!before || !after) return Number.POSITIVE_INFINITY;
      const news = Math.min(distances[i - 1] ?? 0, distances[i] ?? 0);
      // By the gap that it would leave, so that steady movement is covered evenly.
      return news * Math.sqrt(after.at - before.at) * (seconds < PASSING.seconds ? PASSING.worth : 1);
    };
    const taken: Shot[] = [];
    while (left.length > 2) {
      const worths = left.map(worthOf);
      const least = worths.indexOf(Math.min(...worths));
      taken.push(...left.splice(least, 1));
      distances.splice(least - 1, 2, distanceAfter(least - 1));
    }
    return [...left, ...taken.reverse()].slice(0, this.#most);
  }

  #distance(a?: Shot, b?: Shot): number {
    const changes = this.#changes;
    if (!a || !b || !changes) return 0;
    let sum = 0;
    for (let i = 0; i < changes.length; i++) {
      const step = stepAt(a.blocks, b.blocks, i);
      if (step) sum += step / (1 + (changes[i] ?? 0));
    }
    return sum;
  }
}

function stepAt(a: Uint8Array, b: Uint8Array, i: number): number {
  const step = Math.abs((a[i] ?? 0) - (b[i] ?? 0));
  return step > STEP.least ? Math.min(step, STEP.most) : 0;
}
