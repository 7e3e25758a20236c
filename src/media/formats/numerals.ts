// The numbers of list items and notes.

/** Named by how each writes 1, as in HTML and OpenDocument: `1`, `01`, `a`, `A`, `i` or `I`. Any other is `1`. */
export function numeral(value: number, style = '1'): string {
  if (style.startsWith('01')) return String(value).padStart(2, '0');
  if (!/^[ai]$/i.test(style) || value < 1 || value > MAX_ROMAN) return String(value);
  const lower = /a/i.test(style) ? letters(value) : roman(value);
  return /[AI]/.test(style) ? lower.toUpperCase() : lower;
}

const MAX_ROMAN = 3999;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

function roman(value: number): string {
  let [text, rest] = ['', value];
  for (const [sign, worth] of Object.entries(ROMAN)) {
    text += sign.repeat(Math.floor(rest / worth));
    rest %= worth;
  }
  return text;
}

/** After z, Office goes on with aa, bb and cc. */
function letters(value: number): string {
  return String.fromCharCode(97 + ((value - 1) % 26)).repeat(Math.ceil(value / 26));
}
