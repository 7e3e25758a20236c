// The references in a formula, in A1 notation. Rows and columns count from 1.

export const LAST_ROW = 1_048_576;
const LAST_COLUMN = 16_384;

const LETTER = String.raw`[^\s'"!:,;()\[\]{}+\-*/^&=<>%#@$]`;
const SHEET = String.raw`(?:'(?:[^']|'')+'|(?:\[\d+\])?${LETTER}+(?::${LETTER}+)?)!`;
const [COLUMN, ROW] = [String.raw`\$?[A-Za-z]{1,3}`, String.raw`\$?\d+`];
const AREA = String.raw`${COLUMN}${ROW}(?::\k<sheet>?${COLUMN}${ROW})?|${COLUMN}:${COLUMN}|${ROW}:${ROW}`;
/** A table's columns, as in `Bills[[#This Row],[Q1]]`. An apostrophe escapes the next character. */
const BRACKETS = String.raw`\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]`;
/** Strings, names and brackets are matched too, so that nothing within them is taken for a cell. */
const TOKEN = new RegExp(
  `"[^"]*"|(?<sheet>${SHEET})?(?:(?<area>${AREA})(?!${LETTER}|[(\\[])|(?<name>${LETTER}+))|(?<brackets>${BRACKETS})`,
  'g',
);

/** One end of a range. `D:D` has no rows, and `5:5` no columns. */
export interface Corner {
  row?: number;
  column?: number;
  isRowAbsolute: boolean;
  isColumnAbsolute: boolean;
}

export interface Reference {
  /** The title before the `!`, in lower case. */
  sheet?: string;
  start: Corner;
  /** Absent for a single cell. */
  end?: Corner;
}

export interface Bounds {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

interface Token {
  sheet?: string;
  area?: string;
  name?: string;
  brackets?: string;
}

export function referencesIn(formula: string): Reference[] {
  return tokensOf(formula).flatMap((token) => referenceOf(token) ?? []);
}

/** A formula's functions, defined names and tables, in lower case. A table's columns count as the name `[`. */
export function namesIn(formula: string): string[] {
  return tokensOf(formula).flatMap((token) =>
    token.brackets ? '[' : referenceOf(token) ? [] : ((token.name ?? token.area)?.toLowerCase() ?? []),
  );
}

/** A reference for which `change` gives nothing keeps its spelling. */
export function mapReferences(formula: string, change: (reference: Reference) => Reference | undefined): string {
  return formula.replace(TOKEN, (whole: string, sheet?: string, area?: string) => {
    const reference = referenceOf({ sheet, area });
    const changed = reference && change(reference);
    if (!changed) return whole;
    return (sheet ?? '') + cornerText(changed.start) + (changed.end ? `:${cornerText(changed.end)}` : '');
  });
}

/** The formula as it reads when it is copied to a cell that is so many rows down and columns to the right. */
export function translate(formula: string, rows: number, columns = 0): string {
  const wrap = (place: number, last: number): number => ((place - 1 + last) % last) + 1;
  const moved = ({ row, column, ...flags }: Corner): Corner => ({
    ...flags,
    row: row && !flags.isRowAbsolute ? wrap(row + rows, LAST_ROW) : row,
    column: column && !flags.isColumnAbsolute ? wrap(column + columns, LAST_COLUMN) : column,
  });
  return mapReferences(formula, ({ start, end }) => ({ start: moved(start), end: end && moved(end) }));
}

export function boundsOf({ start, end = start }: Reference): Bounds {
  const rows = [start.row ?? 1, end.row ?? LAST_ROW];
  const columns = [start.column ?? 1, end.column ?? LAST_COLUMN];
  return { top: Math.min(...rows), bottom: Math.max(...rows), left: Math.min(...columns), right: Math.max(...columns) };
}

/** The bounds in an attribute such as `ref="A1:E4"`. */
export function rangeOf(text = ''): Bounds | undefined {
  const [reference] = referencesIn(text);
  return reference && boundsOf(reference);
}

export function rangeText({ top, bottom, left, right }: Bounds): string {
  return `${address(top, left)}:${address(bottom, right)}`;
}

export function address(row: number, column: number): string {
  return `${lettersOf(column)}${row}`;
}

/** The column's number in an address such as `AB12`. */
export function columnOf(text: string): number {
  let column = 0;
  for (const letter of text.replace(/[^a-z]/gi, '').toUpperCase()) column = column * 26 + letter.charCodeAt(0) - 64;
  return column;
}

function tokensOf(formula: string): Token[] {
  return Array.from(formula.matchAll(TOKEN), ({ groups }) => groups ?? {});
}

function referenceOf({ sheet, area }: Token): Reference | undefined {
  if (!area) return undefined;
  const corners = (sheet ? area.replace(sheet, '') : area).split(':').map(cornerOf);
  const [start, end] = corners;
  // `ZZZ1` is past the last column, and so a name.
  if (!start || corners.some(({ row = 1, column = 1 }) => row > LAST_ROW || column > LAST_COLUMN)) return undefined;
  const title = sheet?.slice(0, -1).replace(/^'|'$/g, '').replaceAll("''", "'");
  return { sheet: title?.toLowerCase(), start, end };
}

function cornerOf(text: string): Corner {
  return {
    row: Number(text.replace(/\D/g, '')) || undefined,
    column: columnOf(text) || undefined,
    isRowAbsolute: /\$\d/.test(text),
    isColumnAbsolute: /\$\D/.test(text),
  };
}

function cornerText({ row, column, isRowAbsolute, isColumnAbsolute }: Corner): string {
  return `${isColumnAbsolute ? '$' : ''}${lettersOf(column ?? 0)}${isRowAbsolute ? '$' : ''}${row ?? ''}`;
}

function lettersOf(column: number): string {
  return column ? lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : '';
}
