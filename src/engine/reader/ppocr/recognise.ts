// Reads one strip, in the direction that it points.
import type { Fragment, Word } from '../print.ts';
import { drawStrip, type Raster } from '../raster.ts';
import { boundsOf, type Strip, stretchOf } from '../strip.ts';
import { type Character, decode } from './ctc.ts';
import type { Network } from './network.ts';
import { planesOf } from './planes.ts';

const NORMALISATION = Array(3).fill({ mean: 0.5, deviation: 0.5 });
const HEIGHT = 48;
/** The recogniser takes one step for this many pixels of width. */
const STEP = 8;

export class Recogniser {
  readonly #network: Network;
  readonly #alphabet: string[];

  constructor(network: Network, alphabet: string[]) {
    this.#network = network;
    this.#alphabet = alphabet;
  }

  async read(page: Raster, strip: Strip, signal: AbortSignal): Promise<Fragment> {
    const steps = Math.max(4, Math.ceil((HEIGHT * strip.length) / strip.thickness / STEP));
    const box = { x: 0, y: 0, width: steps * STEP, height: HEIGHT };
    const likeliest = await this.#network(planesOf(drawStrip(page, strip, box), box, NORMALISATION), box, signal);
    const stride = strip.length / steps;
    const characters = decode(likeliest, this.#alphabet).map((one) => ({
      ...one,
      from: one.from * stride,
      to: one.to * stride,
    }));
    return fragmentOf(characters, strip);
  }
}

/** The characters' places are distances from the strip's start. */
function fragmentOf(characters: Character[], strip: Strip): Fragment {
  const groups: Character[][] = [[]];
  for (const character of characters) {
    if (character.text.trim()) groups.at(-1)?.push(character);
    else groups.push([]);
  }
  const words = groups.filter((group) => group.length).map((group) => wordOf(group, strip));
  const printed = groups.flat();
  const confidence = printed.reduce((sum, { chance }) => sum + chance, 0) / (printed.length || 1);
  const text = words.map((word) => word.text).join(' ');
  return { text, box: boundsOf(strip), confidence: Math.round(confidence * 1000) / 1000, words };
}

/** A character shows at about its middle, so a word reaches half a character further each way. */
function wordOf(characters: Character[], strip: Strip): Word {
  const middles = characters.map(({ from, to }) => (from + to) / 2);
  const [first = 0, last = 0] = [middles[0], middles.at(-1)];
  const pitch = middles.length > 1 ? (last - first) / (middles.length - 1) : strip.thickness / 2;
  const reach = 0.7 * pitch;
  const stretch = stretchOf(strip, Math.max(0, first - reach), Math.min(strip.length, last + reach));
  return { text: characters.map(({ text }) => text).join(''), box: boundsOf(stretch) };
}
