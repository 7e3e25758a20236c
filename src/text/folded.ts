/** Letters that Unicode does not take apart, and those that Arabic and Persian keyboards write for one another. */
const PLAIN: Record<string, string> = {
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' },
  ...{ '\u0671': '\u0627', '\u0649': '\u064a', '\u06cc': '\u064a', '\u06a9': '\u0643', '\u0629': '\u0647' },
  ...{ '\u066b': '.', '\u066c': ',' },
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');
/** Cyrillic й and ї are letters of their own. */
const ACCENTS = /(?<!и)\u0306|(?<!і)\u0308|(?!\u0306|\u0308)[\u0300-\u036f]/g;
/** Hebrew's points, and Arabic's vowels and hamzas, which most writing leaves out. */
const VOWEL_MARKS = /(?=\p{Mn})[\u0591-\u06ed]/gu;
/** Soft hyphens, joiners, marks of direction, and the stroke that stretches an Arabic word. */
const FILLERS = /[\u00ad\u061c\u0640\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069]/g;

/** In lower case, without accents, and with ligatures, quotes, dashes and digits as they are typed. */
export function folded(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^\n -~]/.test(lower)) return lower;
  return (
    lower
      // Raised cents, a footnote's number and a fraction must not become more digits of the figure before them.
      .replace(/(?<=\d)[⁰¹²³⁴-⁹]+/g, (raised) => (raised.length === 2 ? '.' : '^') + raised)
      .replace(/(?<=\d)(?=[¼-¾⅐-⅞])/g, '+')
      .normalize('NFKD')
      .toLowerCase()
      .replace(ACCENTS, '')
      .replace(VOWEL_MARKS, '')
      .replace(FILLERS, '')
      .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter)
      .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
      .replace(/[‘’ʼ\u05f3]/g, "'")
      .replace(/[“”„\u05f4]/g, '"')
      .replace(/[‐-―−\u05be]/g, '-')
      // A Korean syllable or a voiced kana in pieces would hold another one.
      .normalize('NFC')
  );
}
