// Letters that an embedded font lacks, as when a PDF was edited after its fonts were cut down to the letters in use.
import { holdsCentreOf } from '../../../image/geometry.ts';
import type { OpenPage } from './document.ts';
import { boxOut } from './matrix.ts';
import { pointOf } from './objects.ts';
import { listOf, OUT, pdfium } from './pdfium.ts';
import type { Run } from './runs.ts';
import { characterOf, codesOf, type Shape, shapeOf, withTextPage } from './text-page.ts';

/** U+0000 is what PDFium gives for the placeholder itself. */
const INKED = /[\0\p{L}\p{N}\p{P}\p{S}]/u;
/** In units of the font's size. PDFium rounds a glyph's bounds, and widens some by a 64th. */
const TOLERANCE = 0.02;
const CURVE = 1;

/** The fonts that draw nothing, or the box for a missing glyph, for one of the characters that the `runs` need. */
export function fontsLackingGlyphs(open: OpenPage, needs: Map<number, Set<string>>, runs: Run[]): number[] {
  const suspects = new Map<number, string[]>();
  for (const [font, needed] of needs) {
    const characters = pdfium.FPDFFont_GetIsEmbedded(font) ? [...needed].filter((it) => mayLack(font, it)) : [];
    if (characters.length) suspects.set(font, characters);
  }
  if (!suspects.size) return [];
  const lacking = new Set<number>();
  withTextPage(open, (textPage) => {
    for (const [index, code] of codesOf(textPage).entries()) {
      const font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(textPage, index));
      if (lacking.has(font) || !suspects.get(font)?.includes(characterOf(code))) continue;
      if (!looksMissing(font, code, textPage, index)) continue;
      pdfium.FPDFText_GetLooseCharBox(textPage, index, OUT);
      const box = boxOut(open.matrix);
      if (runs.some((run) => run.font === font && holdsCentreOf(run.box, box))) lacking.add(font);
    }
  });
  return [...lacking];
}

/** PDFium finds a glyph only by its character, which also fails for a part of a ligature. So the ink must agree. */
function mayLack(font: number, character: string): boolean {
  if (!INKED.test(character)) return false;
  const path = pdfium.FPDFFont_GetGlyphPath(font, character.codePointAt(0) ?? 0, 1);
  return !path || character === '\0' || path === placeholderOf(font);
}

function looksMissing(font: number, code: number, textPage: number, index: number): boolean {
  const shape = shapeOf(textPage, index);
  if (!shape) return false;
  // A nameless glyph without ink is most likely a space.
  if (shape.top - shape.bottom < 0.002) return code > 0 && !pdfium.FPDFText_HasUnicodeMapError(textPage, index);
  const placeholder = placeholderOf(font);
  return placeholder !== undefined && isSame(shape, shapeOfPath(placeholder));
}

/** The path of the box that stands for what the font lacks. U+0000 may also lead to a ligature, which has curves. */
function placeholderOf(font: number): number | undefined {
  const isBox = (path: number): boolean => segmentsOf(path).every((it) => pdfium.FPDFPathSegment_GetType(it) !== CURVE);
  return [0xffff, 0].map((code) => pdfium.FPDFFont_GetGlyphPath(font, code, 1)).find((path) => path && isBox(path));
}

function segmentsOf(path: number): number[] {
  return listOf(pdfium.FPDFGlyphPath_CountGlyphSegments, pdfium.FPDFGlyphPath_GetGlyphPathSegment, path);
}

function shapeOfPath(path: number): Shape {
  const points = segmentsOf(path).map(pointOf);
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return { top: Math.max(...ys), bottom: Math.min(...ys), width: Math.max(...xs) - Math.min(...xs) };
}

function isSame(a: Shape, b: Shape): boolean {
  return (['top', 'bottom', 'width'] as const).every((edge) => Math.abs(a[edge] - b[edge]) < TOLERANCE);
}
