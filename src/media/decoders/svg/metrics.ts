// Sizes of text, for the layout that librsvg does not do. Widths are estimates for a usual sans-serif font.
import { type Element, inherited, numbersIn, own } from './tree.ts';

const DEFAULT_FONT_SIZE = 16;
const PIXELS: Record<string, number> = { pt: 4 / 3, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, rem: 16 };
/** In ems. */
const WIDTHS: [RegExp, number][] = [
  [/[ijl'|]/, 0.24],
  [/[\sftrI.,:;!/()[\]-]/, 0.3],
  [/[mwMW%@]/, 0.85],
  [/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/u, 1],
  [/\p{Lu}/u, 0.69],
  [/\p{M}/u, 0],
];

/** Free fonts of the same widths. librsvg would take a wider one, and labels would overrun their boxes. */
const STAND_INS: [RegExp, string][] = [
  [/^(Times|Times New Roman|Times-Roman)$/i, 'Liberation Serif'],
  [/^(Arial|Helvetica|Helvetica Neue)$/i, 'Liberation Sans'],
  [/^(Courier|Courier New)$/i, 'Liberation Mono'],
];

export function addStandInFonts(element: Element): void {
  const families = own(element, 'font-family')
    ?.split(',')
    .flatMap((family) => {
      const standIn = STAND_INS.find(([names]) => names.test(family.replace(/["']/g, '').trim()));
      return standIn ? [family, `'${standIn[1]}'`] : family;
    });
  if (families) element.style.set('font-family', families.join());
}

/** A length in pixels. `whole` is what 100% and 1em are. */
export function pixelsIn(length: string | undefined, whole = 0): number | undefined {
  const [amount] = numbersIn(length);
  if (amount === undefined) return undefined;
  const unit = /[\d.]([a-z%]+)/.exec(length ?? '')?.[1] ?? '';
  return amount * ({ ...PIXELS, '%': whole / 100, em: whole }[unit] ?? 1);
}

export function fontSizeOf(element: Element | undefined): number {
  if (!element) return DEFAULT_FONT_SIZE;
  const outer = fontSizeOf(element.parent);
  const size = own(element, 'font-size') ?? /[\d.]+(px|pt|r?em|%)/.exec(element.style.get('font') ?? '')?.[0];
  return pixelsIn(size, outer) ?? outer;
}

export function widthOf(text: string, element: Element): number {
  const isMonospaced = /mono|courier/i.test(inherited(element, 'font-family') ?? '');
  const ems = (letter: string): number => WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? 0.55;
  return fontSizeOf(element) * [...text].reduce((sum, letter) => sum + (isMonospaced ? 0.6 : ems(letter)), 0);
}

/** Each stretch of text with the element that holds it. */
export function runsOf(holder: Element): { text: string; holder: Element }[] {
  return holder.children.flatMap((child) => (typeof child === 'string' ? { text: child, holder } : runsOf(child)));
}
