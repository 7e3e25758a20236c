// Words that the user names, found wherever they are printed, also misspaced, misread or wrapped.
import { type Rule, spanOf } from './secret.ts';

const LOOKALIKES = ['o0', 'il1|', 's5', 'b8', 'z2', '-–—', `'’`, '.,'];
/** From this length on, words are found inside others, and with one wrong letter. */
const LONG = 8;

export function wordsRule(words: string): Rule {
  const signs = [...words.normalize('NFC').replace(/\s/g, '')];
  const parts = signs.map((sign) => {
    const alike = LOOKALIKES.find((group) => group.includes(sign.toLowerCase())) ?? sign;
    return `[${alike.replace(/[\\\]^[-]/g, '\\$&')}]`;
  });
  const joined = (some: string[]): string => some.join(String.raw`\s{0,3}`);
  // A wrong digit makes another number, so only letters may differ.
  const misread = signs.flatMap((sign, i) => (/\p{L}/u.test(sign) ? joined(parts.with(i, String.raw`\S`)) : []));
  const source =
    signs.length < LONG ? `(?<![A-Za-z\\d])${joined(parts)}(?![A-Za-z\\d])` : [joined(parts), ...misread].join('|');
  const pattern = new RegExp(source, 'giu');
  return (text) => [...text.matchAll(pattern)].map((match) => ({ kind: 'text', ...spanOf(match) }));
}
