// Numbers as a cell or a chart shows them.
import { format, isDateFormat } from 'numfmt';

/** From the epoch of 1900 to that of 1904, which Excel for the Mac once used. */
const DAYS_TO_1904 = 1462;
/** Excel's own limit. */
const MAX_PATTERN_LENGTH = 255;

export type NumberFormat = (value: number) => string;

/** The most characters that Excel shows of a number without a format. */
const GENERAL_WIDTH = 11;

/** Whole numbers keep their digits: Excel would show an article number of 13 as 4.00638E+12. */
function general(value: number): string {
  const plain = String(value);
  const fits = plain.length <= GENERAL_WIDTH && !plain.includes('e');
  return fits || Number.isSafeInteger(value) ? plain : format('General', value);
}

export function numberFormat(pattern = 'General', is1904 = false): NumberFormat {
  if (/^(general|@|)$/i.test(pattern) || pattern.length > MAX_PATTERN_LENGTH) return general;
  try {
    const isDate = isDateFormat(pattern);
    const isDuration = /\[(h+|m+|s+)\]/i.test(pattern);
    const offset = isDate && is1904 && !isDuration ? DAYS_TO_1904 : 0;
    // numfmt would take the separators from a currency's country, and so mix 1.234 and 1,234 in one sheet.
    const own = isDate ? pattern : pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, '"$1"');
    format(own, 1);
    return (value) => format(own, value + offset, { throws: false }).trim();
  } catch {
    // The pattern is one that numfmt does not know, and the plain number is better than none.
    return general;
  }
}
