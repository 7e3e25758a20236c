// Accents and vowel marks that are glyphs of their own. The file's order does not tell whose they are: TeX draws an
// accent before its letter, and the marks of Arabic and Hebrew come on either side. So each goes by its place.
import { holdsCentreOf, type Region } from '../../../image/geometry.ts';
import { boxOut, type Matrix } from './matrix.ts';
import { OUT, pdfium } from './pdfium.ts';
import { characterOf, inkBoxOf } from './text-page.ts';

/** By their indexes in the text page. */
export interface Accents {
  /** Each letter with its marks. */
  letters: Map<number, string>;
  /** The marks that are in `letters`. */
  placed: Set<number>;
}

/** The combining form of each accent that can also stand alone. */
const COMBINING = new Map(
  [...'`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛'].map((accent, i) => [
    accent.charCodeAt(0),
    0x300 + ([0, 1, 2, 2, 3, 3, 4, 4, 6, 7, 8, 10, 11, 12, 39, 40][i] ?? 0),
  ]),
);
/** The blocks of the combining accents, and of Hebrew and Arabic. */
const isInMarkBlocks = (code: number): boolean => (code >= 0x300 && code < 0x370) || (code >= 0x590 && code < 0x700);
/** Most of any page, and no accent. */
const isOtherAscii = (code: number): boolean => code < 0x5e || (code > 0x60 && code < 0x7e);
/** An accent that is a text object of its own comes after all of the object that has its letter. */
const MAX_DISTANCE = 120;
const DOTTED: Record<string, string> = { ı: 'i', ȷ: 'j' };

/** `spelled` has the text objects whose text the file spells out. */
export function accentsOf(
  textPage: number,
  codes: Uint32Array,
  matrix: Matrix,
  spelled: Map<number, unknown>,
): Accents {
  const accents: Accents = { letters: new Map(), placed: new Set() };
  const characterAt = (index: number): string => characterOf(codes[index] ?? 0);
  const isSpelled = (index: number): boolean => spelled.has(pdfium.FPDFText_GetTextObject(textPage, index));
  const boxAt = (index: number): Region => {
    pdfium.FPDFText_GetLooseCharBox(textPage, index, OUT);
    return boxOut(matrix);
  };
  const hostOf = (mark: number, fits: (letter: Region) => boolean): number | undefined => {
    for (let distance = 1; distance <= MAX_DISTANCE; distance++) {
      for (const index of [mark - distance, mark + distance]) {
        if (/[^\P{L}\p{Lm}]/u.test(characterAt(index)) && !isSpelled(index) && fits(boxAt(index))) return index;
      }
    }
    return undefined;
  };

  for (let index = 0; index < codes.length; index++) {
    const code = codes[index] ?? 0;
    if (isOtherAscii(code)) continue;
    const combining = COMBINING.get(code);
    if (!(combining || (isInMarkBlocks(code) && /\p{Mn}/u.test(characterAt(index)))) || isSpelled(index)) continue;
    const box = boxAt(index);
    // A combining mark has no width, so only its ink tells where it is.
    const place = combining ? box : inkBoxOf(textPage, index, matrix);
    const host = hostOf(index, (letter) => holdsCentreOf(letter, place) && isOnLine(letter, box, Boolean(combining)));
    if (host === undefined) continue;
    const letter = accents.letters.get(host) ?? DOTTED[characterAt(host)] ?? characterAt(host);
    const accented = (letter + characterOf(combining ?? code)).normalize('NFC');
    // No language has that letter, so the two only happen to overlap.
    if (combining && accented.length > letter.length) continue;
    accents.letters.set(host, accented);
    accents.placed.add(index);
  }
  return accents;
}

/** A tall box of the next line, or of a watermark, may also hold a mark. */
function isOnLine(letter: Region, mark: Region, isSpacing: boolean): boolean {
  if (isSpacing) return holdsCentreOf(mark, letter);
  const size = Math.max(mark.width, mark.height);
  const across = letter.x + letter.width / 2 - mark.x - mark.width / 2;
  const down = letter.y + letter.height / 2 - mark.y - mark.height / 2;
  return Math.abs(mark.height >= mark.width ? down : across) < size / 2;
}
