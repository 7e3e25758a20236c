// What a table's cells are in a spreadsheet. A cell that could be read in two ways stays text.
import { asDate, daysOf, orderOf } from '../../extract/dates.ts';
import { asNumber, type NumberInText } from '../../extract/numbers.ts';

export interface TypedCell {
  value: string | number | Date;
  /** A number format that shows the decimals and the currency that were printed. */
  format?: string;
}

type DecimalMark = '.' | ',';

/** A spreadsheet keeps 15 digits, and a whole number of more than 9 without separators is a reference. */
const MAX_DIGITS = 15;
const CODE = /^(?:0\d+|\d{10,}|\+\d[\d ]{7,})$/;
/** Spreadsheets disagree on the days before it. */
const FIRST_DATE = '1900-03-01';

/** `tables` are those of one file, which writes its numbers and dates in one way. */
export function typedTables(tables: string[][][]): TypedCell[][][] {
  const texts = tables.flat(2);
  const order = orderOf(texts.flatMap((text) => asDate(text) ?? []));
  const dateOf = (text: string): TypedCell | undefined => {
    const date = asDate(text);
    const [day, other] = date && date.end - date.start === text.length ? daysOf(date, order) : [];
    // `1.2.10` may number a section.
    const isPlain = day && !other && day >= FIRST_DATE && !/^\d\.|\.\d\.\d\d$/.test(text.replace(/.*\d{4}$/, ''));
    return isPlain ? { value: new Date(day), format: 'yyyy-mm-dd' } : undefined;
  };
  const markOfFile = decimalMarkOf(texts);
  return tables.map((rows) => {
    const mark = decimalMarkOf(rows.flat()) ?? markOfFile;
    const isCodes = (rows[0] ?? []).map((_, column) => rows.some((cells) => CODE.test(cells[column] ?? '')));
    return rows.map((cells) =>
      cells.map((text, column) => {
        const isCode = isCodes[column] && /^\+?[\d ]+$/.test(text);
        return (isCode ? undefined : (dateOf(text) ?? numberCell(text, mark))) ?? { value: text };
      }),
    );
  });
}

function numberCell(text: string, mark: DecimalMark | undefined): TypedCell | undefined {
  const isPercent = text.endsWith('%');
  const bare = text.replace(/^\+| ?%$/g, '');
  const number = asNumber(bare);
  if (!number || number.kind === 'part' || number.kind === 'percent') return undefined;
  const figure = bare.slice(number.start, number.end);
  const rest = bare.replace(figure, '');
  // A sign that was not taken for a minus, as in `(3)`, would be lost. `01.03` is a day or a code.
  if ((/[-−–()▲△]/.test(rest) && !number.isNegative) || /^0\d|[^\d\s.,'’]/.test(figure)) return undefined;
  const reading = readingOf(figure, number, mark);
  if (reading === undefined || reading.replace(/\D/g, '').length > MAX_DIGITS) return undefined;

  const isWhole = reading === figure.replace(/\D/g, '');
  const decimals = isWhole ? '' : (/[.,](\d+)$/.exec(figure)?.[1] ?? '');
  const isGrouped = /\d\D\d/.test(figure.slice(0, figure.length - decimals.length));
  const digits = (isGrouped ? '#,##0' : '0') + (decimals && `.${'0'.repeat(decimals.length)}`);
  const value = Number(`${number.isNegative ? '-' : ''}${reading}${isPercent ? 'e-2' : ''}`);
  const currency = rest.replace(/[^\p{L}\p{Sc}]/gu, '');
  if (isPercent || !currency) return { value, format: isPercent ? `${digits}%` : digits };
  return {
    value,
    format: /\d\W?$/.test(bare.replace(/\p{Sc}/u, 'x')) ? `"${currency}"${digits}` : `${digits} "${currency}"`,
  };
}

/** `1,234` is settled by the other numbers. */
function readingOf(figure: string, { readings }: NumberInText, mark: DecimalMark | undefined): string | undefined {
  if (readings.length < 2) return readings[0];
  const grouped = figure.replace(/\D/g, '');
  return mark && (figure.includes(mark) ? readings.find((it) => it !== grouped) : grouped);
}

function decimalMarkOf(texts: string[]): DecimalMark | undefined {
  const figures = texts.flatMap((text) => /^\D{0,4}(\d[\d.,]*\d)\D{0,4}$/.exec(text)?.[1] ?? []);
  const count = (pattern: RegExp): number => figures.filter((figure) => pattern.test(figure)).length;
  const points = count(/^[\d,]+\.(?:\d\d?|\d{4,})$|^0\.\d+$|,\d{3}[,.]\d/);
  const commas = count(/^[\d.]+,(?:\d\d?|\d{4,})$|^0,\d+$|\.\d{3}[,.]\d/);
  return points === commas ? undefined : points > commas ? '.' : ',';
}
