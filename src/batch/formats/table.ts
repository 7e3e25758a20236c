// What CSV and workbooks share: a column for each field, and a result as their cells.
import { MurError } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { escaped, printable } from '../../base/text.ts';
import type { RawResult } from '../../look/raw-result.ts';
import { type Asking, problemOf, toCheck } from '../remarks.ts';
import type { Cells } from './format.ts';

export interface Column {
  name: string;
  kind: 'number' | 'date' | 'other';
  /** For a list of rows. */
  columns?: Column[];
}

export class Table {
  readonly fields: Column[];
  readonly #asking: Asking;
  readonly #hasFields: boolean;

  constructor(asking: Asking) {
    const fields = columnsOf(asking.schema);
    refuseOwnColumns(fields ?? [], ['file', 'error', ...(asking.evidence ? ['check'] : [])]);
    this.fields = fields ?? [{ name: 'answer', kind: 'other' }];
    this.#hasFields = Boolean(fields);
    this.#asking = asking;
  }

  get ownsCheck(): boolean {
    return !this.fields.some(({ name }) => name === 'check');
  }

  /** Without `check`, which is added to a sheet when evidence is first asked for. */
  headerOf(fields: Column[] = this.fields): string[] {
    return ['file', ...fields.map(({ name }) => name), 'error'];
  }

  cellsOf(file: string, result: RawResult, fields: Column[] = this.fields): Cells {
    const answer = result.error || result.unsure ? undefined : result.answer;
    const values = valuesOf(this.#hasFields ? answer : { answer }, fields);
    return { file, check: printable(toCheck(result)), ...values, error: printable(problemOf(result, this.#asking)) };
  }
}

export function valuesOf(record: unknown, columns: Column[]): Cells {
  const cellOf = (name: string): unknown => {
    const value = isObject(record) && Object.hasOwn(record, name) ? record[name] : null;
    if (typeof value === 'string') return printable(value);
    return typeof value === 'object' && value !== null ? printable(JSON.stringify(value)) : value;
  };
  return Object.fromEntries(columns.map(({ name }) => [name, cellOf(name)]));
}

/** What a cell cannot show is spelt out and not dropped, so that two files stay apart. */
export function nameInTable(path: string): string {
  return escaped(path.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`));
}

export function refuseOwnColumns(fields: Column[], own: string[]): void {
  const clash = fields.find(({ name }) => own.includes(name));
  if (clash) {
    throw new MurError('usage', `The table has a column "${clash.name}" of its own.`, 'Give that field another name.');
  }
}

function columnsOf(schema: unknown): Column[] | undefined {
  const properties = isObject(schema) && isObject(schema.properties) ? Object.entries(schema.properties) : [];
  if (!properties.length) return undefined;
  return properties.map(([name, property]) => {
    const { type, format, items } = isObject(property) ? property : {};
    const isNumber = [type].flat().some((word) => word === 'number' || word === 'integer');
    return { name, kind: format === 'date' ? 'date' : isNumber ? 'number' : 'other', columns: columnsOf(items) };
  });
}
