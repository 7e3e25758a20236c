// The recogniser passes over most letters that its alphabet lacks, and is sure of the rest. Only their ink shows them.
import { greyOf, type Raster } from '../raster.ts';
import type { Character } from './ctc.ts';

// All are shares of the strip's height.
/** The margins may hold parts of the lines above and below. */
const MARGIN = 0.2;
/** Dots, dashes and rules are lower. */
const LEAST_LETTER = 0.22;
/** How far a character's ink reaches from the steps that show it. */
const REACH = { narrow: 0.25, wide: 0.42 };
const WIDE = /[MWmw@%&\u2190-\uffff]/;
/** Ink that overlaps itself by this share when shifted is a row of one sign, or of bars. */
const REPEATS = 0.6;
/** How far paper may vary in tone, as a share of its difference from the ink. */
const PAPER_TOLERANCE = 0.15;

/** The ink in the middle of a strip. */
export class Ink {
  /** The share of the strip that is of one tone, against which the ink stands out. */
  readonly paperShare: number;
  /** For each column of pixels, whether it is in a blot that is as high as a letter. */
  readonly #letters: boolean[];
  /** `#letters`, without the columns that a character accounts for. */
  readonly #skipped: boolean[];
  readonly #columns: Uint8Array[];
  readonly #height: number;

  /** `characters` have their places in pixels. */
  constructor(strip: Raster, characters: Character[]) {
    this.#height = strip.height;
    const { columns, paperShare } = separate(strip);
    this.#columns = columns;
    this.paperShare = paperShare;
    this.#letters = lettersIn(this.#columns, LEAST_LETTER * strip.height);
    this.#skipped = [...this.#letters];
    for (const { text, from, to } of characters) {
      const reach = strip.height * (WIDE.test(text) ? REACH.wide : REACH.narrow);
      if (text.trim()) this.#skipped.fill(false, Math.max(0, from - reach), to + reach);
    }
  }

  /** The length of the letters that were passed over, in heights of the strip. */
  skipped(from = 0, to = Number.POSITIVE_INFINITY): number {
    return this.#skipped.slice(Math.max(0, from), to).filter(Boolean).length / this.#height;
  }

  /** The share of all letters that were passed over. */
  skippedShare(): number {
    return (this.skipped() * this.#height) / (this.#letters.filter(Boolean).length || 1);
  }

  /** Whether the ink repeats itself, as in ===== or *****. */
  isPattern(): boolean {
    const columns = this.#columns;
    for (let shift = Math.round(this.#height / 4); shift <= Math.min(1.5 * this.#height, columns.length / 3); shift++) {
      let [both, either] = [0, 0];
      for (let x = shift; x < columns.length; x++) {
        const [a = [], b = []] = [columns[x], columns[x - shift]];
        for (let y = 0; y < a.length; y++) {
          both += (a[y] ?? 0) & (b[y] ?? 0);
          either += (a[y] ?? 0) | (b[y] ?? 0);
        }
      }
      if (both > REPEATS * either) return true;
    }
    return false;
  }
}

/** The columns have 1 for ink, which may be darker or lighter than its paper. */
function separate(strip: Raster): { columns: Uint8Array[]; paperShare: number } {
  const { width, height } = strip;
  const levels = greyOf(strip);
  const sorted = levels.toSorted();
  const [dark = 0, paper = 0, light = 0] = [0.02, 0.5, 0.98].map((share) => sorted[Math.floor(share * sorted.length)]);
  const ink = paper - dark >= light - paper ? dark : light;
  const margin = Math.round(MARGIN * height);
  const columns = Array.from({ length: width }, (_, x) => {
    const column = new Uint8Array(height - 2 * margin);
    for (let y = 0; y < column.length; y++) {
      const level = levels[(y + margin) * width + x] ?? paper;
      column[y] = Number(Math.abs(level - ink) < Math.abs(level - paper));
    }
    return column;
  });
  const tolerance = PAPER_TOLERANCE * Math.abs(ink - paper);
  return { columns, paperShare: levels.filter((level) => Math.abs(level - paper) < tolerance).length / levels.length };
}

function lettersIn(columns: Uint8Array[], leastHeight: number): boolean[] {
  const letters = Array<boolean>(columns.length).fill(false);
  let [start, top, bottom] = [0, Number.POSITIVE_INFINITY, 0];
  for (const [x, column] of [...columns, new Uint8Array()].entries()) {
    if (column.includes(1)) {
      [top, bottom] = [Math.min(top, column.indexOf(1)), Math.max(bottom, column.lastIndexOf(1))];
      continue;
    }
    if (bottom - top >= leastHeight) letters.fill(true, start, x);
    [start, top, bottom] = [x + 1, Number.POSITIVE_INFINITY, 0];
  }
  return letters;
}
