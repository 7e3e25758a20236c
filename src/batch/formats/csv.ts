// CSV and TSV. A sheet goes on in the form in which it was saved, and a row that we do not change keeps its bytes.
import { stringify } from 'csv-stringify/sync';
import { isLongNumber } from '../../base/long-numbers.ts';
import { printable } from '../../base/text.ts';
import { tellsOfFailure } from '../remarks.ts';
import { type CsvRecord, readCsv } from './csv-records.ts';
import { type Cells, type Document, type Format, type Grid, moveItems, type OpenRow, placeOf, utf8 } from './format.ts';
import { nameInTable, type Table } from './table.ts';

const BOM = '\ufeff';
/** What a spreadsheet would run. An apostrophe is marked too, so that reading a mark back is never ambiguous. */
const NEEDS_MARK = /^(\s*[=+\-@＝＋－＠]|[\t'])/;
const MARK = "'";
/** The number's decimal sign, unless that could be grouping thousands. */
const DECIMAL_SIGN = /^(?!-?[1-9]\d{0,2}([.,]\d{3})+$)[^\p{L}]*\d([.,])\d+\D*$/u;

export interface CsvOptions {
  /** For a new sheet. */
  delimiter: string;
  bom?: boolean;
}

export function csv(table: Table, options: CsvOptions): Format {
  return {
    remarks: ['error'],
    ownsCheck: table.ownsCheck,
    nameOf: nameInTable,
    rowOf: (name, result) => ({ cells: table.cellsOf(name, result) }),
    open: async (bytes, isCutShort) => new CsvDocument(bytes, table, options, isCutShort),
  };
}

class CsvDocument implements Document, Grid {
  readonly main: Grid = this;
  readonly lists = new Map<string, Grid>();
  readonly lineOf: Form['lineOf'];
  readonly #opened: string;
  readonly #above: string;
  readonly #header: CsvRecord;
  readonly #records: CsvRecord[];
  readonly #form: Form;

  constructor(bytes: Buffer, table: Table, options: CsvOptions, isCutShort: (row: OpenRow) => boolean) {
    const text = utf8(bytes);
    const hasBom = bytes.subarray(0, 3).toString() === BOM;
    const { delimiter, above, header, records, unclosed } = text.trim()
      ? readCsv(text, table.headerOf().map(textOf))
      : { delimiter: options.delimiter, above: '', header: { cells: table.headerOf().map(textOf) }, records: [] };
    this.#opened = (hasBom ? BOM : '') + text;
    this.#above = (hasBom || options.bom ? BOM : '') + above;
    this.#header = header;
    this.#records = records;
    const numbers = table.fields.filter(({ kind }) => kind === 'number').map(({ name }) => name);
    const decimal = this.#decimalSign(numbers) ?? (delimiter === ';' ? ',' : '.');
    this.#form = formOf(header.cells, numbers, delimiter, /\r\n|\n|\r/.exec(text)?.[0] ?? '\n', decimal);

    const { lineOf } = this.#form;
    this.lineOf = lineOf;
    if (unclosed && !isCutShort({ text: unclosed.text, hasAllFields: false, lineOf })) throw unclosed.fault;
    const last = records.at(-1);
    if (last?.text && !/[\r\n]$/.test(last.text)) {
      const hasAllFields = table.fields.every(({ name }) => this.#placeOf(name) < last.cells.length);
      if (isCutShort({ text: last.text, name: this.get(this.length - 1, 'file'), hasAllFields, lineOf })) records.pop();
    }
  }

  get length(): number {
    return this.#records.length;
  }

  has(column: string): boolean {
    return this.#placeOf(column) >= 0;
  }

  addColumn(column: string): void {
    const width = this.#header.cells.push(textOf(column));
    for (const record of [this.#header, ...this.#records]) {
      record.cells = Array.from({ length: width }, (_, place) => record.cells[place] ?? '');
      if (record.text?.trim()) record.text = undefined;
    }
  }

  get(row: number, column: string): string {
    return unmarked(this.#records[row]?.cells[this.#placeOf(column)] ?? '');
  }

  set(row: number, column: string, value: unknown): void {
    if (!this.has(column)) return;
    const cells = this.#header.cells.map((_, place) => this.#records[row]?.cells[place] ?? '');
    this.#records[row] = { cells: cells.with(this.#placeOf(column), this.#form.cellOf(column, value)) };
  }

  insert(at: number, count: number): void {
    const below = this.#records.splice(at);
    for (let i = 0; i < count; i++) this.#records.push({ cells: [] });
    for (const record of below) this.#records.push(record);
  }

  move(from: number[], to: number[]): void {
    moveItems(this.#records, from, to);
  }

  canMove(): boolean {
    return true;
  }

  hasFormula(row: number): boolean {
    return this.#records[row]?.cells.some((cell) => cell.startsWith('=')) ?? false;
  }

  isAnswered(row: number): boolean {
    return !tellsOfFailure(this.get(row, 'error'));
  }

  async save(): Promise<string | undefined> {
    const text = this.#above + [this.#header, ...this.#records].map((record) => this.#form.textOf(record)).join('');
    return text === this.#opened ? undefined : text;
  }

  #placeOf(column: string): number {
    return placeOf(textOf(column), this.#header.cells);
  }

  #decimalSign(columns: string[]): string | undefined {
    for (let row = 0; row < this.length; row++) {
      const sign = columns.map((column) => DECIMAL_SIGN.exec(this.get(row, column))?.[2]).find(Boolean);
      if (sign) return sign;
    }
    return undefined;
  }
}

/** How this sheet spells its rows. It holds none of them, so `lineOf` can outlive the document. */
interface Form {
  cellOf(column: string, value: unknown): string;
  textOf(record: CsvRecord): string;
  lineOf(values: Cells): string;
}

function formOf(header: string[], numbers: string[], delimiter: string, lineEnd: string, decimal: string): Form {
  const form: Form = {
    cellOf(column, value) {
      const isNumber = typeof value === 'number' || (isLongNumber(value) && numbers.includes(column));
      return isNumber ? String(value).replace('.', decimal) : textOf(value);
    },
    textOf({ cells, text }) {
      if (text !== undefined) return /[\r\n]$/.test(text) ? text : text + lineEnd;
      return stringify([cells], { delimiter, record_delimiter: lineEnd, quoted_match: /[\r\n]/ });
    },
    lineOf(values) {
      const cells = header.map(() => '');
      for (const [column, value] of Object.entries(values)) {
        const place = placeOf(textOf(column), header);
        if (place >= 0) cells[place] = form.cellOf(column, value);
      }
      return form.textOf({ cells });
    },
  };
  return form;
}

/** A cell's text, marked where a spreadsheet would run it. */
export function textOf(value: unknown): string {
  const text = printable(String(value ?? ''));
  return NEEDS_MARK.test(text) && !isLongNumber(value) ? MARK + text : text;
}

function unmarked(cell: string): string {
  return cell.startsWith(MARK) ? cell.slice(1) : cell;
}
