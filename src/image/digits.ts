// Digits as SVG strokes, since a server may have no fonts.

/** Each within 60 by 100. */
const STROKES = [
  'M30 0C8 0 2 24 2 50S8 100 30 100S58 76 58 50S52 0 30 0Z',
  'M10 10L32 2V100M8 100H56',
  'M4 14C18 -6 56 -4 56 28C56 50 24 74 4 100H58',
  'M6 8C26 -6 54 0 54 24C54 40 40 47 22 47C44 47 58 56 58 73C58 102 22 106 2 92',
  'M45 102V2L0 70H62',
  'M54 2H9L7 44C30 32 58 42 58 69C58 102 20 106 2 92',
  'M52 6C20 -10 2 16 2 56C2 88 14 100 31 100C48 100 58 87 58 69C58 50 47 39 31 39C18 39 6 47 2 62',
  'M0 2H56L20 102',
  'M30 47C0 47 -4 0 30 0S60 47 30 47C-6 47 -8 100 30 100S66 47 30 47Z',
  'M8 94C40 110 58 84 58 44C58 12 46 0 29 0C12 0 2 13 2 31C2 50 13 61 29 61C42 61 54 53 58 38',
];

/** Paths that are 100 high and 90 apart, from the origin. The caller sets their stroke. */
export function digitPaths(digits: string): string {
  return [...digits]
    .map((digit, i) => `<path transform="translate(${90 * i})" d="${STROKES[Number(digit)]}"/>`)
    .join('');
}
