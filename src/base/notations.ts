/** Ways to write a number: a pattern for its whole and fractional digits. */
const NOTATIONS = [
  /^(\d*)(?:\.(\d+))?$/, // 1234.5
  /^(\d+),(\d+)$/, // 1234,5
  /^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$/, // 1,234.5
  /^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/, // 1.234,5
  /^([1-9]\d{0,2}(?:['’\s]\d{3})+)(?:[.,](\d+))?$/, // 1 234,5 and 1'234.5
  /^([1-9]\d?(?:,\d{2})+,\d{3})(?:\.(\d+))?$/, // 1,23,456.5
];

/** What digits and their separators may mean, as `1234.5` with no needless zero. `1,234` has two meanings. */
export function readingsOf(figure: string): string[] {
  return NOTATIONS.flatMap((notation) => {
    const [, whole, fraction = ''] = notation.exec(figure) ?? [];
    if (whole === undefined) return [];
    return `${whole.replace(/\D/g, '').replace(/^0+/, '') || 0}.${fraction}`.replace(/\.?0*$/, '');
  });
}
