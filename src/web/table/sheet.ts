// The page's table as a file, with the columns and the rules of `mur look --out`.

import { MurError } from '../../base/errors.ts';
import { isObject, type JsonSchema } from '../../base/json-schema.ts';
import { printable } from '../../base/text.ts';
import { csv } from '../../batch/formats/csv.ts';
import type { Document, Format, Row as SheetRow } from '../../batch/formats/format.ts';
import { Table as Columns, valuesOf as cellsOf, nameInTable } from '../../batch/formats/table.ts';
import { workbook } from '../../batch/formats/workbook.ts';
import { INCOMPLETE, NOT_CHECKED, problemOf } from '../../batch/remarks.ts';
import { merge } from '../../batch/sheet/merge.ts';
import { markOf } from '../../batch/values.ts';
import type { RawAnswer, RawResult } from '../../look/raw-result.ts';
import { notShownText } from '../../turn/report/notice.ts';
import type { SheetKind, SheetQuery, Thread, TurnSteps } from '../api.ts';
import { filesIn, itemsOf, propertiesOf } from '../fields.ts';
import { type Row, type Table, tableOf, tableOfTurn, unreadFields } from './table.ts';
import { fieldOf, needsLook, type Value } from './values.ts';

const TYPES = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};
const CSV_OPTIONS = { delimiter: ',', bom: true };
const OWN_COLUMNS = ['file', 'error', 'check'];

export async function sheetOf(thread: Thread, { table: id, kind, list }: SheetQuery): Promise<Response> {
  const table = tableIn(thread, id);
  const content = await (list === undefined ? sheetOfFiles(table, kind) : csvOfLines(table, list));
  return new Response(Buffer.from(content ?? ''), { headers: { 'content-type': TYPES[kind] } });
}

async function sheetOfFiles(table: Table, kind: SheetKind): Promise<string | Uint8Array | undefined> {
  const columns = columnsFor(table.schema);
  const format = kind === 'csv' ? csv(columns, CSV_OPTIONS) : workbook(columns);
  const rows = new Map([...rowsByName(table)].map(([name, row]) => [name, fileRow(format, name, table, row)]));
  const names = [...rows.keys()];
  const document = await newDocument(format);
  merge(document, {
    format,
    names,
    changeOf: (name) => ({ name, row: rows.get(name) ?? { cells: {} } }),
    isFile: () => true,
    rankOf: (name) => names.indexOf(name),
  });
  return document.save();
}

async function csvOfLines(table: Table, list: string): Promise<string> {
  const columns = columnsFor(itemsOf(propertiesOf(table.schema)[list]));
  const document = await newDocument(csv(columns, CSV_OPTIONS));
  const lines = [...rowsByName(table)].flatMap(([name, row]) => lineRows(columns, name, table, row, list));
  return [await document.save(), ...lines.map(({ cells }) => document.lineOf?.(cells))].join('');
}

async function newDocument(format: Format): Promise<Document> {
  const document = await format.open(Buffer.alloc(0), () => false);
  document.main.addColumn('check');
  return document;
}

/** No keyword of a schema is named like one of the sheet's own columns, so only its fields are renamed. */
function columnsFor(schema: unknown): Columns {
  return new Columns({ question: '', schema: renamed(schema) as JsonSchema, selection: {}, evidence: true });
}

function tableIn({ tables, turns, corrections }: Thread, id: string): Table {
  const [stored, turn] = [tables.find((it) => it.id === id), turns.find((it) => it.id === id)];
  if (stored) return tableOf(stored, turns, corrections);
  if (turn) return tableOfTurn(turn, corrections);
  throw new MurError('unknown-conversation', 'The table has been deleted.');
}

function fileRow(format: Format, name: string, table: Table, row: Row): SheetRow {
  const fields = Object.keys(propertiesOf(table.schema)).map((field) => [field, fieldOf(row, field)?.value ?? null]);
  const { cells, lists } = format.rowOf(name, answered(renamed(Object.fromEntries(fields))));
  return { lists, cells: { ...cells, error: errorOf(table, row), check: checkOf(row, row.values) } };
}

/** A file with no lines still gets a row if it has an error or a mark, so that a sum does not miss it unnoticed. */
function lineRows(columns: Columns, file: string, table: Table, row: Row, list: string): SheetRow[] {
  const error = errorOf(table, row);
  const lineRow = (line: unknown, index?: number): SheetRow => {
    const values = row.values.filter(({ path: [field, own = index] }) => field === list && own === index);
    return { cells: { file, ...cellsOf(renamed(line), columns.fields), error, check: checkOf(row, values) } };
  };
  const lines = fieldOf(row, list)?.value;
  if (Array.isArray(lines) && lines.length) return lines.map(lineRow);
  return [lineRow(null)].filter(({ cells }) => cells.error || cells.check);
}

function errorOf(table: Table, row: Row): string {
  const turn = row.answer ?? row.last;
  if (!turn) return 'The file was not uploaded.';
  if (!turn.steps) return 'The file has not been read yet.';
  const result = resultOf(turn);
  // Pages that the user left out do not make a row incomplete. One of several files that was withheld does.
  const problem = problemOf(result, { question: '', selection: filesIn(turn)[0]?.view ?? {}, evidence: true });
  if (!row.answer) return printable(problem || 'The model gave no values.');
  const unread = unreadFields(table, row);
  const gaps = [
    ...(problem ? [problem.slice(INCOMPLETE.length)] : []),
    ...result.images.filter((receipt) => receipt.status === 'withheld').map(notShownText),
    ...(unread.length ? [`Not read yet: ${unread.join(', ')}.`] : []),
  ];
  return gaps.length ? printable(INCOMPLETE + gaps.join(' ')) : '';
}

function checkOf({ answer, duplicateOf }: Row, values: Value[]): string {
  const remarks = [
    duplicateOf !== undefined && `duplicate of ${duplicateOf}`,
    answer && !answer.evidence && NOT_CHECKED,
    ...values.filter(needsLook).map((value) => `${value.label} (${markOf(value)})`),
  ];
  return printable(remarks.filter(Boolean).join(', '));
}

function resultOf({ steps = [], data, error }: TurnSteps): RawResult {
  const images = steps.flatMap((step) => (step.type === 'receipt' ? step.receipt : []));
  const notices = steps.flatMap((step) => (step.type === 'notice' ? step.notice : []));
  return error ? { error, images } : answered(data, { images, notices });
}

function answered(answer: unknown, rest: Partial<Pick<RawAnswer, 'images' | 'notices'>> = {}): RawAnswer {
  return { answer, images: [], model: '', usage: { input_tokens: 0, output_tokens: 0 }, ...rest };
}

/** Files of one name are numbered, since every pasted picture is called image.png. */
function rowsByName({ rows }: Table): Map<string, Row> {
  const named = new Map<string, Row>();
  for (const row of rows) {
    let name = nameInTable(row.name);
    for (let number = 2; named.has(name); number++) name = `${nameInTable(row.name)} (${number})`;
    named.set(name, row);
  }
  return named;
}

/** A field that is named like one of the sheet's own columns gets another heading. */
function headingOf(name: string): string {
  return OWN_COLUMNS.includes(name) ? `${name} (field)` : name;
}

function renamed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(renamed);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [headingOf(name), renamed(inner)]));
}
