// The migration to format 4. Until then the page drew a run of turns that asked the same fields as a table.
// This file knows only what formats 2 and 3 stored, so that later changes to the code cannot change its result.
import { randomUUID } from 'node:crypto';
import type { Database } from '../../base/database.ts';

interface OldPart {
  text?: string;
  textFile?: string;
  filename?: string;
  sha256?: string;
  view?: unknown;
}

interface OldTurn {
  id: string;
  contextId: string;
  /** The id of the turn before it in its conversation. */
  previous: string | null;
  parts: OldPart[];
  schema: unknown;
  evidence?: boolean;
  dateOrder?: string;
  cwd?: string;
  isRetry?: boolean;
}

/** A turn that was asked again names no bytes, so `hashes` has those of the pictures that it admitted. */
const TURNS_WITH_FIELDS = `SELECT id, context_id AS contextId, asked,
    (SELECT id FROM turns WHERE context_id = t.context_id AND seq < t.seq ORDER BY seq DESC LIMIT 1) AS previous,
    (SELECT json_group_array(value ->> '$.picture.sha256') FROM json_each(record, '$.messages[0].parts')) AS hashes
  FROM turns AS t WHERE asked ->> 'standalone' AND asked -> '$.schema.properties' != '{}' ORDER BY context_id, seq`;

export function deriveTables(db: Database): void {
  const turns = db
    .prepare(TURNS_WITH_FIELDS)
    .all()
    .map(({ asked, hashes, ...place }): OldTurn => {
      const [turn, admitted]: [OldTurn, (string | null)[]] = [JSON.parse(asked), JSON.parse(hashes)];
      const parts = turn.parts.map((part, i) => ({ ...part, sha256: part.sha256 ?? admitted[i] ?? undefined }));
      return { ...turn, ...place, parts };
    });
  for (const run of runsOf(turns)) {
    const rows = rowsOf(run);
    const last = run.at(-1);
    if (last && rows.length > 1) store(db, last, rows);
  }
}

function runsOf(turns: OldTurn[]): OldTurn[][] {
  const questionOf = (turn: OldTurn): string => JSON.stringify([turn.schema, textOf(turn)]);
  const runs: OldTurn[][] = [];
  for (const turn of turns) {
    const before = runs.at(-1)?.at(-1);
    if (before?.id === turn.previous && questionOf(before) === questionOf(turn)) runs.at(-1)?.push(turn);
    else runs.push([turn]);
  }
  return runs;
}

/** The turns of each row. A turn joins the row that has its file, or that of the turn which it retried. */
function rowsOf(run: OldTurn[]): OldTurn[][] {
  const rows = new Map<string, OldTurn[]>();
  let file = '';
  for (const turn of run) {
    const hasBytes = filesOf(turn).every(({ sha256, textFile }) => sha256 ?? textFile);
    if (!file || !turn.isRetry || hasBytes) {
      file = JSON.stringify(filesOf(turn).map((part) => [nameOf(part), part.sha256 ?? part.text, part.view ?? {}]));
    }
    rows.set(file, [...(rows.get(file) ?? []), turn]);
  }
  return [...rows.values()];
}

function store(db: Database, last: OldTurn, rows: OldTurn[][]): void {
  const { contextId, cwd, schema, evidence, dateOrder } = last;
  const tableId = randomUUID();
  const question = { text: textOf(last), cwd, options: { schema, evidence, dateOrder } };
  db.prepare('INSERT INTO tables VALUES (?, ?, ?)').run(tableId, contextId, JSON.stringify(question));
  for (const turns of rows) {
    const rowId = randomUUID();
    const name = turns.slice(0, 1).flatMap(filesOf).map(nameOf).join(', ');
    db.prepare('INSERT INTO table_rows (id, table_id, name) VALUES (?, ?, ?)').run(rowId, tableId, name);
    for (const { id } of turns) db.prepare('UPDATE turns SET row_id = ? WHERE id = ?').run(rowId, id);
  }
}

function nameOf({ filename, textFile }: OldPart): string | undefined {
  return filename ?? textFile;
}

function filesOf({ parts }: OldTurn): OldPart[] {
  return parts.filter((part) => nameOf(part) !== undefined);
}

function textOf({ parts }: OldTurn): string {
  return parts.flatMap((part) => (nameOf(part) === undefined ? (part.text ?? []) : [])).join('\n');
}
