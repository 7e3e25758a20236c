// Runs the README's command on the `test` part of labels.csv, whose shops no weight was fitted on.
// Usage: npm run measure-bills -- FOLDER. Runs dist/mur.cjs, or $MUR_BIN. See docs/evidence.md.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { isRight, KINDS, type Labels, labelOf, labelsOf } from './bills.ts';

const FIELDS = { seller: 'vendor', date: 'date', total: 'total' };

function valuesOf(bill: Labels) {
  const args = ['look', 'Read these.', join(process.argv[2] ?? '.', bill.file), '--model', 'builtin', '--json'];
  const command = [process.env.MUR_BIN ?? 'dist/mur.cjs', ...args, '--fields', 'vendor, date:date, total:number'];
  const { answer, evidence } = JSON.parse(spawnSync(process.execPath, command, { encoding: 'utf8' }).stdout);
  return KINDS.filter((kind) => labelOf(bill, kind) !== '?').map((kind) => {
    const value = answer?.[FIELDS[kind]] ?? null;
    const isMarked = ['doubtful', 'not-found'].includes(evidence?.[`/${FIELDS[kind]}`]?.status);
    return { kind, isNull: value === null, isMarked, isRight: isRight(bill, kind, value) };
  });
}

function report(title: string, bills: Labels[]): void {
  const rows = bills.map(valuesOf);
  const values = rows.flat();
  const share = <It>(all: It[], holds: (it: It) => boolean): string => {
    const { length } = all.filter(holds);
    return `${length} of ${all.length} (${((100 * length) / all.length).toFixed(1)}%)`;
  };
  const ofKind = KINDS.map((kind) => [
    kind,
    share(
      values.filter((it) => it.kind === kind),
      (it) => it.isRight,
    ),
  ]);
  console.log(title, {
    right: share(values, (it) => it.isRight),
    ...Object.fromEntries(ofKind),
    'wrong and not marked': share(values, (it) => !it.isRight && !it.isMarked && !it.isNull),
    'right but marked': share(
      values.filter((it) => it.isRight),
      (it) => it.isMarked,
    ),
    'rows that need no look': share(rows, (row) => row.every((it) => it.isRight && !it.isMarked)),
  });
}

const SETS = { 'Everyday bills': 'my-receipts/', 'Photos of restaurant bills': 'SRD/', SROIE: 'ICDAR' };
for (const [title, folder] of Object.entries(SETS)) {
  report(
    title,
    labelsOf('test').filter(({ file }) => file.startsWith(folder)),
  );
}
