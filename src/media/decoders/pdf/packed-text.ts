// A page's text on its way between threads. Cloning its many small objects takes longer than reading them,
// and so does writing the numbers of their boxes as JSON.
import type { Region } from '../../../image/geometry.ts';
import type { EmbeddedText, FileWord } from '../../page-text.ts';

export interface PackedText {
  /** Of all the words, with nothing between them. */
  letters: string;
  /** For each word: where it ends in `letters`, and its box. */
  numbers: Float64Array;
  /** `Rest`, as JSON. */
  rest: string;
}

interface Rest extends Omit<EmbeddedText, 'words'> {
  /** Few words have more than a text and a box. */
  traits: Record<number, Omit<FileWord, 'text' | 'box'>>;
}

const STRIDE = 5;

export function packed({ words, ...page }: EmbeddedText): PackedText {
  const numbers = new Float64Array(STRIDE * words.length);
  const rest: Rest = { ...page, traits: {} };
  let letters = '';
  words.forEach(({ text, box, degrees, from, isStruck }, i) => {
    letters += text;
    const at = STRIDE * i;
    numbers[at] = letters.length;
    numbers[at + 1] = box.x;
    numbers[at + 2] = box.y;
    numbers[at + 3] = box.width;
    numbers[at + 4] = box.height;
    if (degrees || from || isStruck) rest.traits[i] = { degrees, from, isStruck };
  });
  return { letters, numbers, rest: JSON.stringify(rest) };
}

export function unpacked({ letters, numbers, rest }: PackedText): EmbeddedText {
  const { traits, ...page }: Rest = JSON.parse(rest);
  const words: FileWord[] = [];
  for (let at = 0; at < numbers.length; at += STRIDE) {
    const text = letters.slice(at && numbers[at - STRIDE], numbers[at]);
    const box = { x: numbers[at + 1], y: numbers[at + 2], width: numbers[at + 3], height: numbers[at + 4] } as Region;
    words.push({ text, box });
  }
  for (const [index, more] of Object.entries(traits)) Object.assign(words[Number(index)] as FileWord, more);
  return { words, ...page };
}
