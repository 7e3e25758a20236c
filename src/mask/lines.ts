// The secrets among a page's lines: as boxes to cover, or as placeholders in the lines.
import { holdsCentreOf, type Region, union } from '../image/geometry.ts';
import type { Line, Phrase, Word } from '../media/lines/line.ts';
import { upright } from '../media/lines/placed.ts';
import { readingsOf } from './readings.ts';
import { secretsIn } from './secrets/index.ts';
import type { Rule, Secret, SecretKind } from './secrets/secret.ts';
import { withPlaceholders } from './text.ts';

/** The part of a word that is secret. `start` and `end` count in its text. */
interface Hit extends Secret {
  word: Word;
  phrase: Phrase;
  degrees: number;
}

/** In heights of a line: how far a box reaches past its letters. PP-OCR's boxes are high enough as they are. */
const MARGIN = { along: 0.15, across: 0.06 };
const MAX_SKEW = 3;

/** A box for each line of each secret. The same secret may be found twice. */
export function secretBoxes(lines: Line[], moreRules?: Rule[]): { kind: SecretKind; box: Region }[] {
  return hitsIn(lines, moreRules).flatMap((hits) => {
    const boxes = new Map<Phrase, { kind: SecretKind; box: Region }>();
    for (const hit of hits) {
      const box = boxOf(hit);
      boxes.set(hit.phrase, { kind: hit.kind, box: union(box, boxes.get(hit.phrase)?.box ?? box) });
    }
    return [...boxes.values()];
  });
}

/** With a `region`, only the words in it. They are judged with the rest, since half a secret looks like none. */
export function maskLines(lines: Line[], region?: Region): Line[] {
  const hidden = new Map<Word, Secret>();
  for (const { word, kind, start, end } of hitsIn(lines).flat()) {
    const known = hidden.get(word) ?? { kind, start, end };
    hidden.set(word, { kind: known.kind, start: Math.min(start, known.start), end: Math.max(end, known.end) });
  }
  const maskedWord = (word: Word): Word => {
    const secret = hidden.get(word);
    return secret ? { ...word, text: withPlaceholders(word.text, [secret]) } : word;
  };
  const isInView = ({ box }: Word): boolean => !region || holdsCentreOf(region, box);
  return lines.flatMap((line) => {
    if (line.phrases.every(({ words }) => words.every((word) => isInView(word) && !hidden.has(word)))) return line;
    const phrases = line.phrases.flatMap((phrase) => {
      const words = phrase.words.filter(isInView).map(maskedWord);
      const text = words.map((word) => word.text).join(' ');
      return words.length ? { ...phrase, words, text: text.replace(/(\[masked [\w-]+\])(?: \1)+/g, '$1') } : [];
    });
    return phrases.length ? { ...line, phrases, text: phrases.map(({ text }) => text).join('  ') } : [];
  });
}

/** For each secret, its words. */
function hitsIn(lines: Line[], moreRules?: Rule[]): Hit[][] {
  return readingsOf(lines).flatMap(({ text, words }) =>
    secretsIn(text, moreRules).map(({ kind, start, end }) =>
      words
        .filter((it) => it.start < end && start < it.start + it.word.text.length)
        .map((it) => ({
          ...it,
          kind,
          start: Math.max(0, start - it.start),
          end: Math.min(it.word.text.length, end - it.start),
        })),
    ),
  );
}

function boxOf({ word, phrase, degrees, start, end }: Hit): Region {
  const { box, text } = word;
  const { height: lineHeight } = upright(box, degrees);
  const [along, across] = [MARGIN.along * lineHeight, word.letters ? 0 : MARGIN.across * lineHeight];
  // Where its letters are is not known for turned text, or for a form's field, whose box is the field's.
  if (Math.abs(degrees) > MAX_SKEW || /\s/.test(text) || phrase.box.height > phrase.box.width) {
    const margin = MARGIN.along * Math.min(box.width, box.height, lineHeight);
    return { x: box.x - margin, y: box.y - margin, width: box.width + 2 * margin, height: box.height + 2 * margin };
  }
  // OCR may have missed a sign at either end of a phrase.
  const first = word === phrase.words[0] ? Math.min(phrase.box.x, box.x - along) : box.x - along;
  const last = Math.max(word === phrase.words.at(-1) ? phrase.box.x + phrase.box.width : 0, box.x + box.width + along);
  // Inside a word, the box reaches to the middle of the letter beside the secret.
  const left = start ? box.x + box.width * Math.min(...middlesOf(word, start - 1)) : first;
  const right = end < text.length ? box.x + box.width * Math.max(...middlesOf(word, end)) : last;
  return { x: left, y: box.y - across, width: right - left, height: box.height + 2 * across };
}

/** Where a letter is, as a share of its word. Without OCR's word for it: in a fixed-width font, and in another. */
function middlesOf({ text, letters }: Word, index: number): number[] {
  if (letters?.length === text.length) return letters.slice(index, index + 1);
  const widthOf = (part: string): number =>
    [...part].reduce(
      (sum, sign) => sum + (/[ijlftrI.,:;'"!|/()-]/.test(sign) ? 0.55 : /[A-Zmw@%]/.test(sign) ? 1.3 : 1),
      0,
    );
  const before = widthOf(text.slice(0, index)) + widthOf(text.charAt(index)) / 2;
  return [(index + 0.5) / text.length, before / widthOf(text)];
}
