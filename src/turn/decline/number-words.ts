// Prose spells out small numbers, which a model gives as digits.

/** Without "one", which is mostly no number. */
const SMALL = `two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const DIGITS = new Map([
  ...SMALL.map((word, i) => [word, String(i + 2)] as const),
  ...TENS.map((word, i) => [word, String(10 * (i + 2))] as const),
]);

const WORD = [...DIGITS.keys()].join('|');
const PART = `${WORD}|one|hundred|thousand|million|billion`;
/** A part of a longer number, as in "twenty-five" or "five hundred", is left as it is. */
const ALONE = new RegExp(String.raw`(?<!\b(?:${PART})(?:[- ]| and ))\b(?:${WORD})\b(?![- ](?:${PART})\b)`, 'gi');

export function withDigits(text: string): string {
  return text.replace(ALONE, (word) => DIGITS.get(word.toLowerCase()) ?? word);
}

export function wordFor(digits: string): string | undefined {
  return [...DIGITS].find(([, it]) => it === digits)?.[0];
}
