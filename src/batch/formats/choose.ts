import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { MurError } from '../../base/errors.ts';
import { readStart } from '../../base/text.ts';
import type { AnswerFormat } from '../../turn/answer/answer-format.ts';
import type { Asking } from '../remarks.ts';
import type { Format } from './format.ts';
import { jsonLines } from './json-lines.ts';
import { Table } from './table.ts';

const SPREADSHEET = /\.(xls[xmb]?|f?ods|numbers)$/i;

export interface FormatOptions {
  out?: string;
  csv?: boolean;
  bom?: boolean;
}

export async function chooseFormat(
  options: FormatOptions,
  asking: Asking,
  answers: AnswerFormat | undefined,
): Promise<Format> {
  const kind = kindOf(options);
  if (kind === 'csv' || kind === 'tsv') {
    const delimiter = kind === 'tsv' ? '\t' : ',';
    return (await import('./csv.ts')).csv(new Table(asking), { delimiter, bom: options.bom });
  }
  if (options.bom) throw new MurError('usage', '--bom goes with a CSV.', 'Add --csv, or give --out a .csv file.');
  return kind === 'xlsx' ? (await import('./workbook.ts')).workbook(new Table(asking)) : jsonLines(answers);
}

/** Where the file will not be what its name or `--csv` says. It is no error, since scripts may count on such a name. */
export function formatWarnings(options: FormatOptions): string[] {
  const { out = '', csv } = options;
  const kind = kindOf(options);
  if (kind === 'xlsx') return csv ? [`${out} gets a workbook. For a CSV, give --out a name that ends in .csv.`] : [];
  if (!SPREADSHEET.test(out)) return [];
  const content = kind === 'csv' ? 'CSV text' : 'JSON lines';
  return [`${out} gets ${content}, not a workbook. For one, give --out a new name that ends in .xlsx.`];
}

/** The first release knew neither .tsv nor .xlsx. What it wrote under such a name goes on as what it is. */
function kindOf({ out = '', csv }: FormatOptions): 'csv' | 'tsv' | 'xlsx' | 'jsonl' {
  const extension = extname(out).toLowerCase();
  if (extension === '.csv') return 'csv';
  const head = extension === '.tsv' || extension === '.xlsx' ? headOf(out) : '';
  if (extension === '.tsv' && !head.startsWith('{"file":')) return 'tsv';
  if (extension === '.xlsx' && !/^(\{"file":|file,)/.test(head)) return 'xlsx';
  return csv ? 'csv' : 'jsonl';
}

function headOf(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readStart(path, 8) : '';
}
