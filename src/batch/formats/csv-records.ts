// Reads a table as a spreadsheet or an editor saved it.
import { CsvError, parse } from 'csv-parse/sync';
import { hasColumns, lacksColumns, MAX_TITLE_ROWS, placeOf } from './format.ts';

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
}

/** The delimiter is the one that reveals a header with these columns. */
export function readCsv(text: string, columns: string[], beginsName: (cell: string) => boolean): Csv {
  const bytes = Buffer.from(text);
  for (const delimiter of DELIMITERS) {
    const top = recordsIn(bytes, delimiter, MAX_TITLE_ROWS).records;
    const at = top.findIndex(({ cells }) => hasColumns(columns, cells));
    const header = top[at];
    if (!header) continue;

    const { records, rest, error } = recordsIn(bytes, delimiter);
    // A quote that an edit left open swallows whole rows. An answered one ends in its empty error cell.
    const isTornInQuotes = error?.code === 'CSV_QUOTE_NOT_CLOSED' && !/[,;\t][\r\n]/.test(rest);
    if (error && !isTornInQuotes) throw new Error(`row ${records.length + 1} is not comma-separated values`);
    const width = header.cells.length;
    const long = records.findIndex(({ cells }, row) => row > at && cells.length > width);
    if (long >= 0) throw new Error(`row ${long + 1} has ${records[long]?.cells.length} cells, not ${width}`);

    const last = records.at(-1)?.cells ?? [];
    const isShort =
      !error && !/[\r\n]$/.test(text) && columns.some((name) => placeOf(name, header.cells) >= last.length);
    if (isShort && beginsName(last[placeOf('file', header.cells)] ?? '')) records.pop();
    const above = top.slice(0, at).map((record) => record.text);
    return { delimiter, above: above.join(''), header, records: records.slice(at + 1) };
  }
  throw lacksColumns(columns);
}

/** As far as they can be read. */
function recordsIn(
  bytes: Buffer,
  delimiter: string,
  to?: number,
): { records: CsvRecord[]; rest: string; error?: CsvError } {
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
    return { records, rest: bytes.toString('utf8', start), error };
  }
}
