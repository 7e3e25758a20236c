// The page's table as a file, with the columns and the rules of `mur look --out`.

import { MurError } from '../base/errors.ts';
import { isObject } from '../base/json-schema.ts';
import { printable } from '../base/text.ts';
import { csv } from '../batch/formats/csv.ts';
import type { Format, Row } from '../batch/formats/format.ts';
import { Table } from '../batch/formats/table.ts';
import { workbook } from '../batch/formats/workbook.ts';
import { INCOMPLETE } from '../batch/remarks.ts';
import { merge } from '../batch/sheet/merge.ts';
import type { RawResult } from '../look/raw-result.ts';
import type { Selection } from '../media/picture.ts';
import { notShownText } from '../turn/report/notice.ts';
import type { SheetKind, TurnSteps } from './api.ts';
import { filesIn, rowNameOf } from './fields.ts';

const TYPES = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

/** A row for each of the turns, which were asked with the same fields. */
export async function sheetOf(turns: TurnSteps[], kind: SheetKind): Promise<Response> {
  const schema = turns[0]?.schema;
  if (!isObject(schema)) throw new MurError('usage', 'This question has no fields, so it has no table.');
  const formatFor = (selection: Selection = {}): Format => {
    const table = new Table({ question: '', schema, selection, evidence: true });
    return kind === 'csv' ? csv(table, { delimiter: ',', bom: true }) : workbook(table);
  };
  const format = formatFor();

  const rows = new Map<string, Row>();
  for (const turn of turns) {
    const name = unusedName(format.nameOf(rowNameOf(turn)), rows);
    const result = resultOf(turn);
    // Pages that the user left out do not make a row incomplete. One of several files that was withheld does.
    const row = formatFor(filesIn(turn)[0]?.view).rowOf(name, result);
    const unseen = result.images.filter((receipt) => receipt.status === 'withheld').map(notShownText);
    if (unseen.length) row.cells.error ||= printable(INCOMPLETE + unseen.join(' '));
    rows.set(name, row);
  }
  const names = [...rows.keys()];
  const document = await format.open(Buffer.alloc(0), () => false);
  document.main.addColumn('check');
  merge(document, {
    format,
    names,
    changeOf: (name) => ({ name, row: rows.get(name) ?? { cells: {} } }),
    isFile: () => true,
    rankOf: (name) => names.indexOf(name),
  });
  return new Response(Buffer.from((await document.save()) ?? ''), { headers: { 'content-type': TYPES[kind] } });
}

/** Every pasted picture is called image.png. */
function unusedName(name: string, taken: ReadonlyMap<string, unknown>): string {
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name} (${number})`;
  return unused;
}

function resultOf({ steps, data: answer, evidence, error }: TurnSteps): RawResult {
  if (!steps) throw new MurError('usage', 'Some rows have no answer yet.', 'Wait for them, or stop them.');
  const images = steps.flatMap((step) => (step.type === 'receipt' ? step.receipt : []));
  if (error) return { error, images };
  const notices = steps.flatMap((step) => (step.type === 'notice' ? step.notice : []));
  return { answer, evidence, images, notices, model: '', usage: { input_tokens: 0, output_tokens: 0 } };
}
