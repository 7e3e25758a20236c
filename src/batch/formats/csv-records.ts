// Reads a table as a spreadsheet or an editor saved it.
import { CsvError, parse } from 'csv-parse/sync';
import { hasColumns, lacksColumns, MAX_TITLE_ROWS } from './format.ts';

const DELIMITERS = [',', ';', '\t', '|'];

export interface CsvRecord {
  cells: string[];
  /** As it was read, with its line ending. Absent once it has changed. */
  text?: string;
}

interface Csv {
  delimiter: string;
  /** The text before the header. */
  above: string;
  header: CsvRecord;
  records: CsvRecord[];
  /** What follows them, where a quote is still open at the end. `fault` is for when no write of ours explains that. */
  unclosed?: { text: string; fault: Error };
}

/** The delimiter is the one that reveals a header with these columns. */
export function readCsv(text: string, columns: string[]): Csv {
  const bytes = Buffer.from(text);
  const faults: Error[] = [];
  for (const delimiter of DELIMITERS) {
    const { records: top, fault: early } = recordsIn(bytes, delimiter, MAX_TITLE_ROWS);
    if (early) faults.push(early);
    const at = top.findIndex(({ cells }) => hasColumns(columns, cells));
    const header = top[at];
    if (!header) continue;

    const { records, rest, fault } = recordsIn(bytes, delimiter);
    // A quote that an edit left open swallows whole rows. An answered one ends in its empty error cell.
    if (fault && (!rest || /[,;\t][\r\n]/.test(rest))) throw fault;
    const width = header.cells.length;
    const long = records.findIndex(({ cells }, row) => row > at && cells.length > width);
    if (long >= 0) throw new Error(`row ${long + 1} has ${records[long]?.cells.length} cells, not ${width}`);

    const above = top.slice(0, at).map((record) => record.text);
    return {
      delimiter,
      above: above.join(''),
      header,
      records: records.slice(at + 1),
      unclosed: fault && { text: rest, fault },
    };
  }
  const isHiddenByQuote = faults.length === DELIMITERS.length && columns.every((column) => text.includes(column));
  throw isHiddenByQuote ? faults[0] : lacksColumns(columns);
}

/** As far as they can be read. `rest` is the row in which a quote is never closed. */
function recordsIn(
  bytes: Buffer,
  delimiter: string,
  to?: number,
): { records: CsvRecord[]; rest: string; fault?: Error } {
  const records: CsvRecord[] = [];
  let start = 0;
  try {
    parse(bytes, {
      delimiter,
      to,
      relax_column_count: true,
      record_delimiter: ['\r\n', '\n', '\r'],
      on_record: (cells, { bytes: end }) => {
        records.push({ cells, text: bytes.toString('utf8', start, end) });
        start = end;
        return cells;
      },
    });
    return { records, rest: '' };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // With these options, nothing but a quote can be wrong.
    const isUnclosed = error.code === 'CSV_QUOTE_NOT_CLOSED';
    const cause = isUnclosed
      ? 'opens a quote (") and never closes it'
      : 'has a stray quote ("). Put its cell in quotes and double it, as in "12"" Pizza"';
    const rest = isUnclosed ? bytes.toString('utf8', start) : '';
    return { records, rest, fault: new Error(`row ${records.length + 1} ${cause}`) };
  }
}
