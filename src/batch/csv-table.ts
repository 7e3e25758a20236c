import { CsvError, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { MurError } from '../base/errors.ts';
import { isObject } from '../base/json-schema.ts';
import { isLongNumber } from '../base/long-numbers.ts';
import { printable } from '../base/text.ts';
import type { Unanswered } from '../look/result.ts';
import type { AnswerFormat } from '../turn/answer/answer-format.ts';
import type { Row, Table } from './table.ts';

/** What a spreadsheet would run. An apostrophe is marked too, so that reading a mark back is never ambiguous. */
const NEEDS_MARK = /^(\s*[=+\-@＝＋－＠]|[\t'])/;
const MARK = "'";

export function csvTable(format: AnswerFormat | undefined): Table {
  const properties = format?.schema.properties;
  const fields = isObject(properties) && Object.keys(properties).length ? Object.keys(properties) : undefined;
  const clash = fields?.find((field) => field === 'file' || field === 'error');
  if (clash) {
    throw new MurError('usage', `The table has a column "${clash}" of its own.`, 'Give that field another name.');
  }
  const own = ['file', ...(fields ?? ['answer']), 'error'].map(cellOf);
  /** A sheet that was saved again keeps its separator, its order and any columns that were added. */
  let sheet = { columns: own, places: own.map((_, i) => i), delimiter: ',' };
  const line = (cells: string[]): string => stringify([cells], { delimiter: sheet.delimiter });

  return {
    header: () => line(sheet.columns),
    row(file, result) {
      const { answer } = result;
      const values = fields?.map((field) => (isObject(answer) ? answer[field] : undefined)) ?? [answer];
      const cells = [fileCell(file), ...[...values, result.error && whyUnanswered(result)].map(cellOf)];
      const text = line(sheet.columns.map((_, place) => cells[sheet.places.indexOf(place)] ?? ''));
      return { file, answered: !result.error, text };
    },
    read(text) {
      const delimiter = /^[^,;\t\n]*([;\t])/.exec(text.trimStart())?.[1] ?? ',';
      const [columns = own, ...records] = recordsOf(text, delimiter);
      const places = own.map((name) => placeOf(name, columns));
      if (places.includes(-1)) throw new Error(`its first line lacks some of the columns ${own.join(', ')}`);
      sheet = { columns, places, delimiter };
      return records.flatMap((cells, i): Row[] => {
        const [file = '', ...others] = places.map((place) => cells[place]);
        if (cells.length === columns.length) {
          return [{ file: fileIn(file), answered: !others.at(-1), text: line(cells) }];
        }
        if (i === records.length - 1 && cells.length < columns.length && !text.endsWith('\n')) return [];
        throw new Error(`row ${i + 2} has ${cells.length} cells, not ${columns.length}`);
      });
    },
  };
}

function placeOf(name: string, columns: string[]): number {
  const loosely = (column: string): boolean => column.trim().toLowerCase() === name.toLowerCase();
  return columns.includes(name) ? columns.indexOf(name) : columns.findIndex(loosely);
}

function recordsOf(text: string, delimiter: string): string[][] {
  const records: string[][] = [];
  const options = {
    delimiter,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    record_delimiter: ['\r\n', '\n', '\r'],
  };
  let bytesRead = 0;
  try {
    parse(text, {
      ...options,
      on_record: (record, { bytes }) => {
        records.push(record);
        bytesRead = bytes;
        return undefined;
      },
    });
  } catch (error) {
    // A crash may have cut the last row inside a quoted cell.
    const torn = error instanceof CsvError && error.code === 'CSV_QUOTE_NOT_CLOSED' && records.length > 0;
    // A quote that an edit left open swallows whole rows. An answered one ends in its empty error cell.
    const holdsAnswers = /[,;\t][\r\n]/.test(Buffer.from(text).subarray(bytesRead).toString());
    if (!torn || holdsAnswers) throw new Error(`row ${records.length + 1} is not comma-separated values`);
  }
  return records;
}

function cellOf(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'boolean' || isLongNumber(value)) return String(value);
  const text = printable(
    typeof value === 'string' ? value : value === null || value === undefined ? '' : JSON.stringify(value),
  );
  return NEEDS_MARK.test(text) ? MARK + text : text;
}

/** Control characters in a name are spelt out and not dropped, so that a second run knows the file again. */
function fileCell(file: string): string {
  return cellOf(file.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`));
}

function fileIn(cell: string): string {
  const unmarked = cell.startsWith(MARK) ? cell.slice(1) : cell;
  return unmarked.replace(/\\x([01789][\da-f])/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** A table has no column for receipts, so a withheld picture's cause goes here. */
function whyUnanswered({ error, images }: Unanswered): string {
  const withheld = error.code === 'image-withheld' && images.find((receipt) => receipt.status === 'withheld');
  return withheld ? `not shown: ${withheld.detail}` : error.message.replaceAll('\n', ' ');
}
