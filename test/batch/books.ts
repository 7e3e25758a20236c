// Workbooks that we write and other programs edit: openpyxl, LibreOffice, or by hand in Excel's XML.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { Table } from '../../src/batch/formats/table.ts';
import { workbook } from '../../src/batch/formats/workbook.ts';
import { merge } from '../../src/batch/sheet/merge.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';

export const SHEET = 'xl/worksheets/sheet1.xml';
/** Every choice of rows has a sum of its own. */
const TOTALS = { a: 1, b: 2, c: 4, d: 8, e: 16 };
export const format = workbook(new Table({ schema: schemaOfFields('vendor, issued:date, total:number') }));

/** Adds a row for each letter. The columns are A file, B vendor, C issued, D total and E error. */
export async function withRows(bytes, letters, { vendor = 'Shop', lastTitles, checkOf } = {}) {
  const document = await format.open(Buffer.from(bytes), () => false, lastTitles);
  const answerOf = (name) => ({ vendor, issued: '2024-05-17', total: TOTALS[name[0]] });
  merge(document, {
    format,
    checkOf,
    names: [...letters].map((letter) => `${letter}.png`),
    changeOf: (name) => ({ name, row: format.rowOf(name, { answer: answerOf(name), images: [] }) }),
    isFile: (name) => name.endsWith('.png'),
    rankOf: (name) => name.charCodeAt(0),
  });
  return (await document.save()) ?? bytes;
}

export function partsOf(bytes) {
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, part]) => [name, strFromU8(part)]));
}

/** `edits` has a function for each part to change or add. */
export function withParts(bytes, edits) {
  const parts = partsOf(bytes);
  for (const [name, edit] of Object.entries(edits)) parts[name] = edit(parts[name]);
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));
}

const PRELUDE = `
import io, json, sys, openpyxl
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table, TableFormula
w = openpyxl.load_workbook(io.BytesIO(sys.stdin.buffer.read()), data_only=sys.argv[1] == 'results')
s = w.worksheets[0]
def cells(sheet=s): return {c.coordinate: c.value for c in sheet._cells.values() if c.value is not None}
def order(sheet=s): return ''.join(v[0] for k, v in sorted(cells(sheet).items()) if str(v).endswith('.png'))
def chart(first, last):
    made = BarChart()
    made.add_data(Reference(s, min_col=4, min_row=first, max_row=last))
    return made
def table(ref):
    made = Table(displayName='Bills', ref=ref)
    made._initialise_columns()
    for column, cell in zip(made.tableColumns, s[1]): column.name = cell.value
    s.add_table(made)
    return made
def define(name, text):
    add = getattr(w.defined_names, 'add', None) or w.defined_names.append  # The method has a new name from 3.1.
    add(DefinedName(name, attr_text=text))
def dropdown(ref, formula='"yes,no"'): s.add_data_validation(DataValidation(type='list', formula1=formula, sqref=ref))
`;
const python = (input, code, mode = '') =>
  execFileSync('/usr/bin/python3', ['-c', PRELUDE + code.replace(/^ +/gm, ''), mode], { input });

/** Runs Python statements on the workbook `w`, whose first worksheet is `s`. */
export const edit = (bytes, statements) =>
  python(bytes, `${statements}\nout = io.BytesIO()\nw.save(out)\nsys.stdout.buffer.write(out.getvalue())`);

/** With the mode `results`, a formula's cell gives its stored result. */
export const read = (bytes, expression, mode) =>
  JSON.parse(python(bytes, `print(json.dumps(${expression}, default=str))`, mode));

/** As LibreOffice saves it, with the results that it shows. */
export function throughOffice(bytes) {
  const folder = mkdtempSync(join(tmpdir(), 'mur-'));
  try {
    writeFileSync(join(folder, 'r.xlsx'), bytes);
    const args = [`-env:UserInstallation=file://${folder}/profile`, '--headless', '--convert-to', 'xlsx'];
    execFileSync('soffice', [...args, '--outdir', 'out', 'r.xlsx'], { cwd: folder, stdio: 'ignore' });
    return readFileSync(join(folder, 'out/r.xlsx'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
