// Which words are struck out. A PDF has no such style: it draws a line over the text, or has an annotation that does.
import { holdsCentreOf, intersection, type Region } from '../../../image/geometry.ts';
import { upright } from '../../lines/placed.ts';
import type { FileWord } from '../../page-text.ts';
import type { Annotation } from './annotations.ts';
import { OBJECT, type PageObject } from './objects.ts';
import { pdfium } from './pdfium.ts';

const STRIKE_OUT_ANNOTATION = 12;
/** In heights of the word, from its top. An underline lies below this band. */
const BAND = { from: 0.3, to: 0.7 };
const MAX_THICKNESS = { level: 0.3, slanted: 1.5 };
const MIN_COVERED = 0.6;

/** Only words with digits are looked at, since a value is all that a strike can mislead about. */
export function withStrikes(words: FileWord[], objects: PageObject[], annotations: Annotation[]): FileWord[] {
  const marked = annotations.filter(({ handle }) => pdfium.FPDFAnnot_GetSubtype(handle) === STRIKE_OUT_ANNOTATION);
  const paths = objects.filter(({ type }) => type === OBJECT.path);
  if (!marked.length && !paths.length) return words;
  const isStruck = (word: FileWord): boolean =>
    marked.some(({ box }) => holdsCentreOf(box, word.box)) ||
    paths.some((path) => runsThrough(path, word) && !isBehind(path, word, objects));
  return words.map((word) => (/\d/.test(word.text) && isStruck(word) ? { ...word, isStruck: true } : word));
}

function runsThrough({ box, handle }: PageObject, { box: wordBox, degrees = 0 }: FileWord): boolean {
  if (!box || box.y > wordBox.y + wordBox.height || box.y + box.height < wordBox.y) return false;
  const [line, word] = [upright(box, degrees), upright(wordBox, degrees)];
  const level = (line.top + line.height / 2 - word.top) / word.height;
  const covered = (Math.min(line.right, word.right) - Math.max(line.left, word.left)) / (word.right - word.left);
  if (level < BAND.from || level > BAND.to || covered < MIN_COVERED) return false;
  const isOneStroke = pdfium.FPDFPath_CountSegments(handle) === 2;
  return line.height <= word.height * (isOneStroke ? MAX_THICKNESS.slanted : MAX_THICKNESS.level);
}

/** A chart's grid or a form's rule is drawn before the text on it, and runs on well beyond. */
function isBehind(path: PageObject, { box }: FileWord, objects: PageObject[]): boolean {
  const lengthOf = ({ width, height }: Region): number => Math.max(width, height);
  const later = objects.slice(objects.indexOf(path));
  const text = later.find((it) => it.type === OBJECT.text && it.box && intersection(it.box, box));
  return Boolean(path.box && text?.box && lengthOf(path.box) > 1.5 * Math.max(lengthOf(text.box), lengthOf(box)));
}
