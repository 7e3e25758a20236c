// The words that a file holds for a page, as lines in reading order.
import { copyOf, enclosing, extend, type Region } from '../../image/geometry.ts';
import type { FileWord } from '../page-text.ts';
import type { Line, Phrase } from './line.ts';
import { type Edges, middleOf, upright } from './placed.ts';
import { linesOf } from './reading-order.ts';

/** In heights of a line. A space in justified or typewritten text is narrower. */
const MAX_SPACE = 0.9;

/** `recognized` is what OCR found on the page besides. Notes come last. */
export function linesOfFile(
  words: FileWord[],
  recognized: { phrases: Phrase[]; degrees: number }[] = [],
  rules: Region[] = [],
): Line[] {
  const directions = new Map<number, Phrase[]>();
  const add = (degrees: number, phrases: Phrase[]): void => {
    const near = [...directions.keys()].find((known) => Math.cos(((known - degrees) * Math.PI) / 180) > 0.999);
    directions.set(near ?? degrees, (directions.get(near ?? degrees) ?? []).concat(phrases));
  };
  const { body, notes } = grouped(words);
  for (const [degrees, running] of body) add(degrees, phrasesOf(running, degrees));
  for (const { degrees, phrases } of recognized) if (phrases.length) add(degrees, phrases);

  const mainFirst = [...directions].sort(([, a], [, b]) => b.length - a.length);
  return [...mainFirst.flatMap(([degrees, phrases]) => linesOf(phrases, degrees, rules)), ...notes.map(noteLine)];
}

/** The notes, and the other words by their direction. */
function grouped(words: FileWord[]): { body: Map<number, FileWord[]>; notes: FileWord[] } {
  const body = new Map<number, FileWord[]>();
  const notes: FileWord[] = [];
  for (const word of words) {
    if (word.from === 'note') notes.push(word);
    else if (!body.get(word.degrees ?? 0)?.push(word)) body.set(word.degrees ?? 0, [word]);
  }
  return { body, notes };
}

function phrasesOf(words: FileWord[], degrees: number): Phrase[] {
  const phrases: Phrase[] = [];
  let before: Edges | undefined;
  for (const { text, box, from, isStruck } of words) {
    const word = isStruck ? { text, box, isStruck } : { text, box };
    const edges = upright(box, degrees);
    const phrase = phrases[phrases.length - 1];
    if (phrase && before && !from && adjoins(before, edges)) {
      phrase.text += ` ${text}`;
      extend(phrase.box, box);
      phrase.words.push(word);
    } else {
      phrases.push({ text, box: copyOf(box), words: [word] });
    }
    before = from ? undefined : edges;
  }
  return phrases;
}

/** On either side, since some scripts run to the left. */
function adjoins(a: Edges, b: Edges): boolean {
  const height = Math.max(a.height, b.height);
  const gap = Math.max(b.left - a.right, a.left - b.right);
  return gap < MAX_SPACE * height && Math.abs(middleOf(a) - middleOf(b)) < height / 2;
}

function noteLine({ text, box }: FileWord): Line {
  return { text: `[note] ${text}`, box: enclosing(box), phrases: [{ text, box, words: [{ text, box }] }] };
}
