// The conversation as it is drawn: turns, and piles of files that were asked the same fields, a turn a row.
import { isObject } from '../../../base/json-schema.ts';
import { type CheckedValue, checkedValues, markOf } from '../../../batch/values.ts';
import { columnsOf, textIn } from '../../fields.ts';
import type { ThreadTurn } from './thread.ts';

/** A pile has at least two turns, in the order in which its files were first asked about. */
export type Block = { id: string; turn: ThreadTurn; isReplaced: boolean } | { id: string; pile: ThreadTurn[] };

export function blocksOf(all: ThreadTurn[]): Block[] {
  const replaced = new Set(all.filter((_, i) => all[i + 1]?.isRetry));
  return runsOf(all).flatMap((run): Block[] => {
    // A file that is asked again keeps its place, with its last answer.
    const rows = new Map(run.filter((turn) => !replaced.has(turn)).map((turn) => [JSON.stringify(turn.asked), turn]));
    if (rows.size > 1) return [{ id: run[0]?.id ?? '', pile: [...rows.values()] }];
    return run.map((turn) => ({ id: turn.id, turn, isReplaced: replaced.has(turn) }));
  });
}

function runsOf(all: ThreadTurn[]): ThreadTurn[][] {
  const runs: ThreadTurn[][] = [];
  let last: string | undefined;
  for (const turn of all) {
    const question = turn.standalone && hasFields(turn) ? JSON.stringify([turn.schema, textIn(turn)]) : undefined;
    if (question && question === last) runs.at(-1)?.push(turn);
    else runs.push([turn]);
    last = question;
  }
  return runs;
}

export function hasFields({ schema }: ThreadTurn): boolean {
  return columnsOf(schema).length > 0;
}

/** The values of its answer, or those under one column. */
export function valuesOf({ data, evidence }: ThreadTurn, column?: string): CheckedValue[] {
  if (!isObject(data)) return [];
  return checkedValues({ answer: column === undefined ? data : { [column]: data[column] ?? null }, evidence });
}

/** Rows with a value to check, then those that failed, then the rest. */
export function doubtfulFirst(pile: ThreadTurn[]): ThreadTurn[] {
  const rankOf = (turn: ThreadTurn): number =>
    valuesOf(turn).some(markOf) ? 0 : turn.state !== 'running' && !turn.data ? 1 : 2;
  return pile
    .map((turn) => ({ turn, rank: rankOf(turn) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ turn }) => turn);
}
