// The words that a page shows, before they are judged.
import { holdsCentreOf, type Region, union } from '../../geometry.ts';
import type { OpenPage } from './document.ts';
import { draws } from './fonts.ts';
import { boxOut } from './matrix.ts';
import { OUT, pdfium } from './pdfium.ts';
import { isDigit, superscriptLength, superscriptOf } from './superscripts.ts';
import type { Visibility, VisibleText } from './visibility.ts';

/** In one font. Its characters are those of the text page from `start` on. */
export interface Run {
  text: string;
  box: Region;
  font: number;
  start: number;
  follows: 'line' | 'space' | 'run';
  /** The font does not say what some of its characters are, so `text` has their codes. */
  isUnmapped: boolean;
  isOverlay: boolean;
}

/** What PDFium puts for a hyphen that ends a line. */
const LINE_END_HYPHEN = 2;
const [LINE_FEED, SPACE, NO_BREAK_SPACE] = [0x0a, 0x20, 0xa0];

export function withTextPage<Result>({ page }: OpenPage, use: (textPage: number) => Result): Result {
  const textPage = pdfium.FPDFText_LoadPage(page);
  try {
    return use(textPage);
  } finally {
    pdfium.FPDFText_ClosePage(textPage);
  }
}

/** This loop sets the speed of reading a document. */
export function runsOf({ matrix }: OpenPage, textPage: number, visibility: Visibility): Run[] {
  const length = pdfium.FPDFText_CountChars(textPage);
  const visible = visibility.texts(glyphCheck(textPage, length));
  const runs: Run[] = [];
  let follows: Run['follows'] = 'line';
  let [object, font] = [0, 0];
  let shown: VisibleText | undefined;
  let raisedEnd = 0;
  for (let index = 0; index < length; index++) {
    const code = pdfium.FPDFText_GetUnicode(textPage, index) >>> 0;
    const owner = pdfium.FPDFText_GetTextObject(textPage, index);
    if (code === SPACE || code === NO_BREAK_SPACE || !owner || isBreak(code, textPage, index)) {
      if (follows !== 'line') follows = code === LINE_FEED ? 'line' : 'space';
      continue;
    }
    if (owner !== object && isDigit(code) && index >= raisedEnd && shown && !shown.isOverlay) {
      raisedEnd = index + superscriptLength(textPage, index);
    }
    if (index < raisedEnd) follows = 'run';
    if (owner !== object) [object, font, shown] = [owner, pdfium.FPDFTextObj_GetFont(owner), visible.get(owner)];
    pdfium.FPDFText_GetLooseCharBox(textPage, index, OUT);
    const box = boxOut(matrix);
    if (!shown || !isUncovered(box, shown)) {
      if (follows === 'run') follows = 'space';
      continue;
    }
    const endsLine = code === LINE_END_HYPHEN && pdfium.FPDFText_IsHyphen(textPage, index) > 0;
    const plain = endsLine ? '-' : code > 0x10ffff ? '\ufffd' : String.fromCodePoint(code);
    const text = index < raisedEnd ? superscriptOf(code) : plain;
    const isUnmapped = pdfium.FPDFText_HasUnicodeMapError(textPage, index) > 0;
    const last = runs[runs.length - 1];
    if (last && follows === 'run' && isApart(last.box, box)) follows = 'space';
    if (last && follows === 'run' && last.font === font) {
      last.text += text;
      last.box = union(last.box, box);
      last.isUnmapped ||= isUnmapped;
    } else {
      runs.push({ text, box, font, start: index, follows, isUnmapped, isOverlay: shown.isOverlay });
    }
    follows = endsLine ? 'line' : 'run';
  }
  return runs;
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
function glyphCheck(textPage: number, length: number): (object: number) => boolean {
  const firsts = new Map<number, number>();
  return (object) => {
    for (let index = firsts.size ? -1 : length - 1; index >= 0; index--) {
      const code = pdfium.FPDFText_GetUnicode(textPage, index) >>> 0;
      if (code > SPACE && code <= 0x10ffff) firsts.set(pdfium.FPDFText_GetTextObject(textPage, index), code);
    }
    const code = firsts.get(object);
    return code !== undefined && draws(pdfium.FPDFTextObj_GetFont(object), String.fromCodePoint(code));
  };
}
