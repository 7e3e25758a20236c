// Typed values in and out of cells. Text is written as an inline string, which is never a formula and needs no other part.
import type { Book } from './book.ts';
import { type Cell, inlineString } from './row.ts';
import type { Attributes } from './xml.ts';

const MAX_CELL_LENGTH = 32_767;
/** A spreadsheet keeps no more of a number. */
const MAX_DIGITS = 15;
/** Spreadsheets disagree on the days before it. */
const FIRST_DATE = '1900-03-01';

export function readValue(book: Book, cell: Cell | undefined, isDate = false): unknown {
  if (cell?.formula) return `=${cell.formula.text}`;
  if (!cell?.value) return cell?.text ?? null;
  const { value, attributes } = cell;
  switch (attributes.t ?? 'n') {
    case 's':
      return book.sharedString(Number(value));
    case 'b':
      return value === '1' || value === 'true';
    case 'd':
      return value.replace(/T00:00(:00(\.0+)?)?Z?$/, '');
    case 'n':
      return (isDate && Number.isInteger(Number(value)) && book.dateOf(Number(value))) || Number(value);
    default:
      return value;
  }
}

/** The cell keeps its style. */
export function writeValue(
  book: Book,
  cell: Cell,
  value: unknown,
  { isDate, prefix }: { isDate: boolean; prefix: string },
): void {
  const { s } = cell.attributes;
  const store = (type: Attributes, content: Partial<Cell> = {}): void => {
    const attributes = { ...(s && { s }), ...type };
    Object.assign(
      cell,
      { attributes, formula: undefined, value: undefined, text: undefined, rest: undefined },
      content,
    );
  };
  const whole = String(value ?? '');
  if (!whole) store({});
  else if (typeof value === 'boolean') store({ t: 'b' }, { value: value ? '1' : '0' });
  else if (typeof value === 'number' && Number(value.toPrecision(MAX_DIGITS)) === value) store({}, { value: whole });
  else if (isDate && isDay(book, whole)) {
    const value = String(book.serialOf(whole));
    // A workbook without styles has no date formats, so the date goes by its type.
    if (book.styles) store({ s: book.styles.forDate(s) }, { value });
    else store({ t: 'd' }, { value: whole });
  } else {
    const text = whole.length > MAX_CELL_LENGTH ? `${whole.slice(0, MAX_CELL_LENGTH - 1)}…` : whole;
    store({ t: 'inlineStr' }, { text, rest: inlineString(text, prefix) });
  }
}

function isDay(book: Book, text: string): boolean {
  const serial = book.serialOf(text);
  return text >= FIRST_DATE && serial >= 0 && book.dateOf(serial) === text;
}
