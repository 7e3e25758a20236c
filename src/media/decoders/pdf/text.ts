import { type Region, union } from '../../../image/geometry.ts';
import { type EmbeddedText, type FileWord, NAMELESS } from '../../page-text.ts';
import { type Annotation, withAnnotations } from './annotations.ts';
import type { OpenPage } from './document.ts';
import { hasDamagedDrawing } from './drawing.ts';
import { garbledFonts, knownText, mappedFonts } from './garbled.ts';
import { degreesOut, type Matrix } from './matrix.ts';
import { OBJECT, objectsOf } from './objects.ts';
import { patternsOf } from './patterns.ts';
import { OUT, pdfium } from './pdfium.ts';
import { rulesOf } from './rules.ts';
import { type Run, runsOf } from './runs.ts';
import { withStrikes } from './strikes.ts';
import { withTextPage } from './text-page.ts';
import { Visibility } from './visibility.ts';
import { inSpokenOrder } from './vowel-order.ts';

/** With more than this share of its words unreadable, a page's text is not worth having. */
const GARBLED_SHARE = 1 / 3;

export function textOf(open: OpenPage): EmbeddedText {
  const objects = objectsOf(open);
  const visibility = new Visibility(open, objects);
  const { words, unreadable, verdict, isScanned } = withTextPage(open, (textPage) =>
    wordsOf(runsOf(open, textPage, visibility), open, textPage),
  );
  const images = objects.flatMap(({ type, box }) => (type === OBJECT.image && box ? [box] : []));
  return withAnnotations(open, visibility, (annotations) => ({
    words: [...withStrikes(words, objects, annotations), ...annotations.flatMap(wordsOnTop)],
    verdict,
    isScanned,
    isDamaged: hasDamagedDrawing(open),
    unreadable,
    rules: rulesOf(objects),
    patterns: patternsOf(objects),
    images: [...images, ...annotations.flatMap(({ kind, box }) => (kind === 'stamp' ? [box] : []))],
  }));
}

type Words = Pick<EmbeddedText, 'words' | 'unreadable'>;

function wordsOf(
  runs: Run[],
  { matrix }: OpenPage,
  textPage: number,
): Words & Pick<EmbeddedText, 'verdict' | 'isScanned'> {
  const { words, unreadable } = joinRuns(runs, garbledFonts(runs, textPage), mappedFonts(runs), matrix, textPage);
  const flawed = words.filter(({ text }) => text.includes(NAMELESS));
  return {
    words: inSpokenOrder(flawed.length ? words.filter(({ text }) => !isAllNameless(text)) : words),
    unreadable: [...unreadable, ...flawed.map(({ box }) => box)],
    verdict: verdictOn(words.length - flawed.length, unreadable.length + flawed.length),
    isScanned: 2 * runs.filter(({ isOverlay }) => isOverlay).length > runs.length,
  };
}

function joinRuns(runs: Run[], garbled: Set<number>, mapped: Set<number>, matrix: Matrix, textPage: number): Words {
  const words: FileWord[] = [];
  const unreadable: Region[] = [];
  let last: FileWord | undefined;
  for (const run of runs) {
    const { box, follows } = run;
    const text = knownText(run, mapped);
    if (isIcon(run, garbled)) {
      last = undefined;
    } else if (garbled.has(run.font) || (run.isOverlay && text.includes(NAMELESS))) {
      unreadable.push(box);
      last = undefined;
    } else if (last && follows === 'run') {
      last.text += text;
      last.box = union(last.box, box);
    } else {
      pdfium.FPDFText_GetMatrix(textPage, run.start, OUT);
      const degrees = degreesOut(matrix);
      last = degrees ? { text, box, degrees } : { text, box };
      words.push(last);
    }
  }
  return { words, unreadable };
}

function isAllNameless(text: string): boolean {
  return !text.replaceAll(NAMELESS, '');
}

/** Word processors write their bullets as private characters. */
function isIcon({ text, font }: Run, garbled: Set<number>): boolean {
  return text.length <= 2 && !garbled.has(font) && /^\p{Co}$/u.test(text);
}

function verdictOn(readable: number, unreadable: number): EmbeddedText['verdict'] {
  if (!unreadable) return readable ? 'sound' : 'none';
  return unreadable > GARBLED_SHARE * (readable + unreadable) ? 'garbled' : 'partial';
}

function wordsOnTop({ text, box, isField }: Annotation): FileWord[] {
  const plain = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return plain ? [{ text: plain, box, from: isField ? 'field' : 'note' }] : [];
}
