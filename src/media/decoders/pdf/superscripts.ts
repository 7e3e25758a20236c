// Digits that are set small or raised, such as cents or a footnote's number. PDFium gives them as plain digits.
import { doubleOut, floatOut, OUT, pdfium } from './pdfium.ts';

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const ZERO = 0x30;
const MAX_DIGITS = 3;
/** In ems of the character before. */
const RISE = { least: 0.15, most: 0.75 };
const MAX_SIZE = 0.85;
const MAX_GAP = { afterAmount: 0.35, afterWord: 0.12 };

type Vector = [x: number, y: number];

interface Glyph {
  origin: Vector;
  /** One em along the writing, and one upwards. */
  along: Vector;
  up: Vector;
}

export function isDigit(code: number): boolean {
  return code >= ZERO && code <= ZERO + 9;
}

export function superscriptOf(digit: number): string {
  return SUPERSCRIPTS.charAt(digit - ZERO);
}

/** How many digits from `start` on are a superscript of the character before them. */
export function superscriptLength(textPage: number, start: number): number {
  const codeAt = (index: number): number => pdfium.FPDFText_GetUnicode(textPage, index);
  let before = start - 1;
  while (before >= 0 && codeAt(before) <= 0x20) before--;
  if (before < 0) return 0;
  const base = glyphAt(textPage, before);
  const isAmount = /[\d.,\p{Sc}]/u.test(String.fromCharCode(codeAt(before)));
  const isRaised = (index: number): boolean => {
    const { origin, up } = glyphAt(textPage, index);
    const [rise, size] = [offset(base, origin, base.up), Math.hypot(...up) / Math.hypot(...base.up)];
    if (rise > RISE.most || size > 1.01) return false;
    // After an amount either sign will do: some shops only shrink their cents, and some only raise them.
    return isAmount ? rise > RISE.least || (size < MAX_SIZE && rise > -0.05) : rise > RISE.least && size < MAX_SIZE;
  };
  if (!isRaised(start)) return 0;

  pdfium.FPDFText_GetLooseCharBox(textPage, before, OUT);
  const advance = 2 * offset(base, [(floatOut(0) + floatOut(2)) / 2, (floatOut(1) + floatOut(3)) / 2], base.along);
  const gap = offset(base, glyphAt(textPage, start).origin, base.along) - advance;
  if (!(Math.abs(gap) <= (isAmount ? MAX_GAP.afterAmount : MAX_GAP.afterWord))) return 0;

  let end = start + 1;
  while (isDigit(codeAt(end)) && isRaised(end)) end++;
  // A longer figure is a value of its own, such as one that was typed onto a form.
  const goesOn =
    /[.,:/]/.test(String.fromCharCode(codeAt(end))) && isDigit(codeAt(end + 1)) && isDigit(codeAt(end + 2));
  return end - start > MAX_DIGITS || (goesOn && isRaised(end + 1)) ? 0 : end - start;
}

function glyphAt(textPage: number, index: number): Glyph {
  const size = pdfium.FPDFText_GetFontSize(textPage, index);
  pdfium.FPDFText_GetMatrix(textPage, index, OUT);
  const along: Vector = [size * floatOut(0), size * floatOut(1)];
  const up: Vector = [size * floatOut(2), size * floatOut(3)];
  pdfium.FPDFText_GetCharOrigin(textPage, index, OUT, OUT + 8);
  return { origin: [doubleOut(0), doubleOut(1)], along, up };
}

/** How many times `em` a point is from the glyph's origin. Italics may slant `up`, so this solves for both ems. */
function offset({ origin, along, up }: Glyph, [x, y]: Vector, em: Vector): number {
  const other = em === up ? along : up;
  return ((x - origin[0]) * other[1] - (y - origin[1]) * other[0]) / (em[0] * other[1] - em[1] * other[0]);
}
