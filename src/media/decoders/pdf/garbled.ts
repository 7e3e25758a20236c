// Finds the fonts whose text is not what their glyphs show. It needs no dictionary, so it holds for any language.
import { NAMELESS } from '../../page-text.ts';
import type { Run } from './runs.ts';
import { type Shape, shapeOf } from './text-page.ts';

/** What no text consists of: controls, private and unassigned characters, and the replacement character. */
const NOT_TEXT = /[\p{Cc}\p{Co}\p{Cn}\ufffd]/u;
/** Letters that stand on the line and are all as high as each other: the small ones, and the tall ones. */
const SAME_HEIGHT = [/[acemnorsuvwxzагежзиклмнопстхчшыьэюяαεικνοπστυω]/, /[bdhklA-IK-PR-ZА-ГЕ-ИК-ХЧШЫ-ЯΑ-Ρ]/];
const IDEOGRAPH = /[\u3400-\u9fff\uac00-\ud7a3]/;
/** A font is judged by its first characters on the page, when there are enough. */
const SAMPLE = { min: 10, max: 80 };
/** As a share of the usual height. A small letter is about a quarter lower than a tall one. */
const HEIGHT_TOLERANCE = 0.16;

function isUnreadable({ text, unmapped }: Run): boolean {
  // Old TeX fonts have no map, but their codes are ASCII.
  return NOT_TEXT.test(text) || /[^ -~]/.test(unmapped.map((at) => text[at]).join(''));
}

/** The fonts that name most of their glyphs. In those, the code of a nameless glyph is no letter, even in ASCII. */
export function mappedFonts(runs: Run[]): Set<number> {
  const lead = new Map<number, number>();
  for (const { font, text, unmapped } of runs)
    lead.set(font, (lead.get(font) ?? 0) + text.length - 2 * unmapped.length);
  return new Set([...lead].flatMap(([font, named]) => (named > 0 ? [font] : [])));
}

/** With `NAMELESS` for each glyph whose character is not known, such as a ligature. */
export function knownText({ text, unmapped, font }: Run, mapped: Set<number>): string {
  if (!unmapped.length && !NOT_TEXT.test(text)) return text;
  return text.replace(/./gsu, (character, at: number) => {
    const isCode = unmapped.includes(at) && (mapped.has(font) || character > '~');
    return isCode || NOT_TEXT.test(character) ? NAMELESS : character;
  });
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

/** If most words are unreadable, the rest are readable by chance. Lone bullets and icons do not count. */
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
