// Whether a font of a PDF has the glyphs that its text needs.
import { parseFontName } from './font-files.ts';
import { nameFrom, OUT, pdfium, uintOut } from './pdfium.ts';
import { servedFont } from './system-fonts.ts';

/** Fonts whose letters are pictures. Any other font draws them as letters, which is wrong. */
const PICTORIAL = /wingdings|webdings|barcode|code(39|128)|3of9|ean13|idautomation|fontawesome/;
const NEVER_DRAWN = /[\s\p{Cf}]/u;

export function fontNameOf(font: number): string {
  return nameFrom(pdfium.FPDFFont_GetBaseFontName, font).replace(/^[A-Z]{6}\+/, '');
}

/** Whether another font is drawn in its place. A Type 3 font is part of the PDF, and has no file at all. */
export function isSubstituted(font: number): boolean {
  return !pdfium.FPDFFont_GetIsEmbedded(font) && fileLength(font) > 0;
}

export function draws(font: number, character: string): boolean {
  if (NEVER_DRAWN.test(character) || !fileLength(font)) return true;
  if (!pdfium.FPDFFont_GetGlyphPath(font, character.codePointAt(0) ?? 0, 1)) return false;
  if (!isSubstituted(font)) return true;
  const file = servedFont(fileLength(font));
  const { family } = parseFontName(fontNameOf(font));
  if (PICTORIAL.test(family)) return file?.name.family === family;
  // A system font has a box for what it lacks. A private character says nothing of the glyph behind it.
  return !file || /\p{Co}/u.test(character) || file.has(character);
}

function fileLength(font: number): number {
  return pdfium.FPDFFont_GetFontData(font, 0, 0, OUT) && uintOut(0);
}
