// Joins what OCR found on a page with the words that the file has for it.
import { holdsCentreOf, intersection, type Region, union } from '../image/geometry.ts';
import type { Phrase } from '../media/lines/line.ts';
import { type FileWord, NAMELESS } from '../media/page-text.ts';
import { folded } from './folded.ts';

/** From this confidence on, a word of OCR's is trusted over a scanner's. */
const SURE = 0.95;
/** Fewer words say too little of a whole page. */
const MIN_SURE_WORDS = 4;
/** Such a word may be Cyrillic or Greek, and the scanner right. */
const LOOKALIKES = /^[ABCEHIKMNOPTXYZaceopxy\p{sc=Greek}\p{P}]+$/u;

/** Whether a scanner has most of the words wrong that OCR is sure of. Its other words are then no better. */
export function isRefuted(scanned: FileWord[], phrases: Phrase[]): boolean {
  const sure = phrases
    .flatMap(({ words }) => words)
    .filter(({ text, confidence = 0 }) => confidence >= SURE && text.length > 2 && !LOOKALIKES.test(text));
  const scannedAt = (box: Region): string => scanned.flatMap((it) => (overlaps(it.box, box) ? it.text : [])).join('');
  const shared = sure.filter(({ text, box }) => folded(scannedAt(box)).includes(folded(text)));
  return sure.length >= MIN_SURE_WORDS && shared.length < sure.length / 2;
}

/** Fills in the glyphs that the file does not name. The file's own letters are surer than OCR's, so they stay. */
export function mended(word: FileWord, phrases: Phrase[]): FileWord {
  if (!word.text.includes(NAMELESS)) return word;
  const seen = phrases.flatMap(({ words }) => words.filter(({ box }) => overlaps(box, word.box)));
  const parts = word.text.split(NAMELESS).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const found = new RegExp(parts.join('\\S{1,3}'), 'u').exec(seen.map(({ text }) => text).join(' '))?.[0];
  return { ...word, text: found ?? word.text };
}

/**
 * Drops the words that the file has as text, which is surer than OCR. A stamp is read without
 * that text, so it loses only words that the file has too.
 */
export function withoutKnown(phrase: Phrase, known: FileWord[], isStamp = false): Phrase[] {
  const near = known.filter(({ box }) => intersection(box, phrase.box));
  const isKnown = (word: FileWord): boolean =>
    near.some((it) => overlaps(it.box, word.box) && (!isStamp || it.text.includes(word.text)));
  const runs: FileWord[][] = [[]];
  for (const word of phrase.words) {
    if (isKnown(word)) runs.push([]);
    else runs.at(-1)?.push(word);
  }
  if (runs.length === 1) return [phrase];
  return runs
    .filter((words) => words.length)
    .map((words) => {
      const box = words.map((word) => word.box).reduce(union);
      return { ...phrase, words, box, text: words.map(({ text }) => text).join(' ') };
    });
}

/** Whether the file has no words for text that OCR could not read. */
export function isUnknown(region: Region, known: FileWord[]): boolean {
  const area = ({ width, height }: Region): number => width * height;
  const shared = known.flatMap(({ box, text }) => (text.includes(NAMELESS) ? [] : (intersection(box, region) ?? [])));
  return shared.reduce((sum, part) => sum + area(part), 0) < area(region) / 4;
}

function overlaps(a: Region, b: Region): boolean {
  return holdsCentreOf(a, b) || holdsCentreOf(b, a);
}
