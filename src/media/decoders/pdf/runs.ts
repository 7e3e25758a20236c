// The words that a page shows, before they are judged.
import { copyOf, extend, holdsCentreOf, type Region, union } from '../../../image/geometry.ts';
import { accentsOf } from './accents.ts';
import { type ActualText, takeSpans } from './actual-text.ts';
import type { OpenPage } from './document.ts';
import { draws } from './fonts.ts';
import { boxOut, type Matrix, matrixOut } from './matrix.ts';
import { OUT, pdfium } from './pdfium.ts';
import { isDigit, superscriptLength, superscriptOf } from './superscripts.ts';
import { characterOf, codesOf } from './text-page.ts';
import type { Visibility, VisibleText } from './visibility.ts';

/** In one font. Its first character is at `start` in the text page. */
export interface Run {
  text: string;
  box: Region;
  font: number;
  start: number;
  follows: 'line' | 'space' | 'run';
  /** The places in `text` where the font does not say what the character is, and its code stands for it. */
  unmapped: number[];
  isOverlay: boolean;
}

/** What PDFium puts for a hyphen that ends a line. */
const LINE_END_HYPHEN = 2;
const [LINE_FEED, SPACE, NO_BREAK_SPACE] = [0x0a, 0x20, 0xa0];
const FIRST_MARK = 0x300;
const MARK = /^\p{M}/u;
/** In units of the font's size: the narrowest space between words, and how far two boxes of one line overlap. */
const [LEAST_SPACE, LEAST_OVERLAP] = [0.15, 0.6];

/** This loop sets the speed of reading a document. It can run only once for an open page. */
export function runsOf(open: OpenPage, textPage: number, visibility: Visibility): Run[] {
  const { matrix } = open;
  const codes = codesOf(textPage);
  const visible = visibility.texts(glyphCheck(textPage, codes));
  const spans = takeSpans(open, visible.keys());
  const accents = accentsOf(textPage, codes, matrix, spans);
  const hasAccents = accents.placed.size > 0;
  const given = new Set<ActualText>();
  const runs: Run[] = [];
  let follows: Run['follows'] = 'line';
  let [object, font] = [0, 0];
  let shown: VisibleText | undefined;
  let raisedEnd = 0;
  let span: ActualText | undefined;
  let before: Region | undefined;
  // PDFium guesses the breaks that the file does not spell out, and guesses wrong beside spans and accents.
  let [isGuessed, isInDoubt] = [true, false];
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index] ?? 0;
    const owner = pdfium.FPDFText_GetTextObject(textPage, index);
    if (code === SPACE || code === NO_BREAK_SPACE || !owner || isBreak(code, textPage, index)) {
      if (follows !== 'line') follows = code === LINE_FEED ? 'line' : 'space';
      isGuessed &&= !owner || spans.has(owner) || pdfium.FPDFText_IsGenerated(textPage, index) > 0;
      continue;
    }
    if (owner !== object && isDigit(code) && index >= raisedEnd && shown && !shown.isOverlay) {
      raisedEnd = index + superscriptLength(textPage, index);
    }
    const isRaised = index < raisedEnd;
    if (isRaised) follows = 'run';
    if (owner !== object) {
      object = owner;
      font = pdfium.FPDFTextObj_GetFont(owner);
      shown = visible.get(owner);
      span = spans.get(owner);
    }
    if ((hasAccents && accents.placed.has(index)) || (span && given.has(span))) {
      isInDoubt = true;
      continue;
    }
    pdfium.FPDFText_GetLooseCharBox(textPage, index, OUT);
    const box = span?.box ?? boxOut(matrix);
    if (!shown || !isUncovered(box, shown)) {
      if (follows === 'run') follows = 'space';
      continue;
    }
    const endsLine = !span && code === LINE_END_HYPHEN && pdfium.FPDFText_IsHyphen(textPage, index) > 0;
    const accented = hasAccents ? accents.letters.get(index) : undefined;
    const plain = isRaised ? superscriptOf(code) : endsLine ? '-' : characterOf(code);
    const text = span?.text ?? accented ?? plain;
    const isCluster = Boolean(span ?? accented) || (code >= FIRST_MARK && MARK.test(text));
    const last = runs[runs.length - 1];
    if (before && isGuessed && (isInDoubt || isCluster)) {
      if (adjoins(before, box, textPage, index, matrix)) follows = 'run';
      else if (follows === 'run' && (span || isApart(before, box))) follows = 'space';
    } else if (last && follows === 'run' && isApart(last.box, box)) follows = 'space';

    let run = last;
    if (run && follows === 'run' && run.font === font) extend(run.box, box);
    else {
      run = { text: '', box: copyOf(box), font, start: index, follows, unmapped: [], isOverlay: shown.isOverlay };
      runs.push(run);
    }
    if (!span && !accented && pdfium.FPDFText_HasUnicodeMapError(textPage, index) > 0)
      run.unmapped.push(run.text.length);
    run.text += text;
    if (span) given.add(span);
    before = before && isCluster && follows === 'run' ? union(before, box) : box;
    follows = endsLine ? 'line' : 'run';
    isGuessed = !endsLine;
    isInDoubt = isCluster;
  }
  return runs;
}

/** Whether the glyph at `index`, in the box `next`, is on the line of `before` with less than a space between them. */
function adjoins(before: Region, next: Region, textPage: number, index: number, page: Matrix): boolean {
  pdfium.FPDFText_GetMatrix(textPage, index, OUT);
  const [across, down] = matrixOut(page);
  const size = Math.abs(pdfium.FPDFText_GetFontSize(textPage, index)) * Math.hypot(across, down);
  const gapX = Math.max(next.x - before.x - before.width, before.x - next.x - next.width);
  const gapY = Math.max(next.y - before.y - before.height, before.y - next.y - next.height);
  const [along, between] = Math.abs(across) >= Math.abs(down) ? [gapX, gapY] : [gapY, gapX];
  return along < LEAST_SPACE * size && between < -LEAST_OVERLAP * size;
}

/** A tab or a line's end, unless it is only the code of a glyph that has no character. */
function isBreak(code: number, textPage: number, index: number): boolean {
  return code >= 9 && code <= 13 && !pdfium.FPDFText_HasUnicodeMapError(textPage, index);
}

function isUncovered(box: Region, { clip, covers }: VisibleText): boolean {
  return holdsCentreOf(clip, box) && !(covers.length && covers.some((cover) => holdsCentreOf(cover, box)));
}

/** PDFium puts no space where a text jumps back along its line. */
function isApart(word: Region, next: Region): boolean {
  const across = Math.max(next.x - word.x - word.width, word.x - next.x - next.width);
  const down = Math.max(next.y - word.y - word.height, word.y - next.y - next.height);
  return Math.max(across, down) > Math.max(next.width, next.height);
}

/** Whether a text object's first character has a glyph. Few pages ask, so the characters are found on demand. */
function glyphCheck(textPage: number, codes: Uint32Array): (object: number) => boolean {
  const firsts = new Map<number, number>();
  return (object) => {
    for (let index = firsts.size ? -1 : codes.length - 1; index >= 0; index--) {
      const code = codes[index] ?? 0;
      if (code > SPACE && code <= 0x10ffff) firsts.set(pdfium.FPDFText_GetTextObject(textPage, index), code);
    }
    const code = firsts.get(object);
    return code !== undefined && draws(pdfium.FPDFTextObj_GetFont(object), String.fromCodePoint(code));
  };
}
