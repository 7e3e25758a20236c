// Finds the fonts whose text is not what their glyphs show. It needs no dictionary, so it holds for any language.
import { doubleOut, floatOut, OUT, pdfium } from './pdfium.ts';
import type { Run } from './print.ts';

/** What no text consists of: controls, private and unassigned characters, and the replacement character. */
const NOT_TEXT = /[\p{Cc}\p{Co}\p{Cn}\ufffd]/u;
/** Letters that stand on the line and are all as high as each other: the small ones, and the tall ones. */
const SAME_HEIGHT = [/[acemnorsuvwxzагежзиклмнопстхчшыьэюяαεικνοπστυω]/, /[bdhklA-IK-PR-ZА-ГЕ-ИК-ХЧШЫ-ЯΑ-Ρ]/];
const IDEOGRAPH = /[\u3400-\u9fff\uac00-\ud7a3]/;
/** A font is judged by its first characters on the page, when there are enough. */
const SAMPLE = { min: 10, max: 80 };
/** Of the usual height. A small letter is about a quarter lower than a tall one. */
const HEIGHT_TOLERANCE = 0.16;

export function isUnreadable({ text, isUnmapped }: Run): boolean {
  // Old TeX fonts have no map, but their codes are ASCII.
  return NOT_TEXT.test(text) || (isUnmapped && /[^ -~]/.test(text));
}

export function garbledFonts(runs: Run[], textPage: number): Set<number> {
  const samples = new Map<number, { runs: Run[]; text: string }>();
  for (const run of runs) {
    const sample = samples.get(run.font) ?? { runs: [], text: '' };
    if (sample.text.length >= SAMPLE.max) continue;
    sample.runs.push(run);
    sample.text += run.text;
    samples.set(run.font, sample);
  }
  const isGarbled = ({ runs, text }: { runs: Run[]; text: string }): boolean =>
    isMostlyUnreadable(runs) || isMojibake(text) || hasWrongShapes(runs, textPage);
  return new Set([...samples].flatMap(([font, sample]) => (isGarbled(sample) ? [font] : [])));
}

/** Then the rest is readable only by chance. Bullets and icons stand alone, and do not count. */
function isMostlyUnreadable(runs: Run[]): boolean {
  const words = runs.filter(({ text }) => text.length > 1);
  return words.filter(isUnreadable).length > words.length / 2;
}

/** Cyrillic or Greek read as Latin-1, such as "Ñ÷åò". No language has that many accents. */
function isMojibake(text: string): boolean {
  const accented = text.match(/[\xa1-\xff]/g)?.length ?? 0;
  return (
    new Set(text.match(/[\xc0-\xff]/g)).size >= 6 && accented > 2 * (text.match(/[^\xa1-\xff\P{L}]/gu)?.length ?? 0)
  );
}

/** An "a" with an ascender is no "a", and an ideograph is as wide as it is high. */
function hasWrongShapes(runs: Run[], textPage: number): boolean {
  const classes: Shape[][] = SAME_HEIGHT.map(() => []);
  const ideographs: Shape[] = [];
  for (const { text, start, isOverlay } of runs) {
    for (let i = 0; !isOverlay && i < Math.min(text.length, SAMPLE.max); i++) {
      const character = text.charAt(i);
      const shapes = IDEOGRAPH.test(character)
        ? ideographs
        : classes[SAME_HEIGHT.findIndex((it) => it.test(character))];
      const shape = shapes && shapeOf(textPage, start + i);
      if (shape) shapes.push(shape);
    }
  }
  const narrow = ideographs.filter(({ width, top, bottom }) => width < 0.7 && top - bottom < 0.78);
  const misfits = classes.flatMap((shapes) => {
    const usual = shapes.map(({ top }) => top).sort((a, b) => a - b)[shapes.length >> 1] ?? 0;
    const tolerance = HEIGHT_TOLERANCE * Math.abs(usual);
    return shapes.filter(({ top, bottom }) => Math.abs(top - usual) > tolerance || Math.abs(bottom) > tolerance);
  });
  const judged = classes.flat().length + ideographs.length;
  return judged >= SAMPLE.min && misfits.length + narrow.length > judged / 4;
}

/** The extent of a glyph's ink, from its baseline and in units of its font's size. */
interface Shape {
  top: number;
  bottom: number;
  width: number;
}

/** `undefined` for print at an angle, whose box says little. */
function shapeOf(textPage: number, index: number): Shape | undefined {
  pdfium.FPDFText_GetMatrix(textPage, index, OUT);
  const [a, b, c, d] = [floatOut(0), floatOut(1), floatOut(2), floatOut(3)];
  const isLevel = Math.abs(b) < Math.abs(a) / 100;
  if (!isLevel && Math.abs(a) > Math.abs(b) / 100) return undefined;
  pdfium.FPDFText_GetCharBox(textPage, index, OUT, OUT + 8, OUT + 16, OUT + 24);
  pdfium.FPDFText_GetCharOrigin(textPage, index, OUT + 32, OUT + 40);
  const xs = [doubleOut(0) - doubleOut(4), doubleOut(1) - doubleOut(4)];
  const ys = [doubleOut(2) - doubleOut(5), doubleOut(3) - doubleOut(5)];
  const size = pdfium.FPDFText_GetFontSize(textPage, index);
  const heights = (isLevel ? ys : xs).map((height) => height / (size * (isLevel ? d : c)));
  const [from = 0, to = 0] = (isLevel ? xs : ys).map((length) => length / (size * (isLevel ? a : b)));
  return { top: Math.max(...heights), bottom: Math.min(...heights), width: Math.abs(to - from) };
}
