import { FIND_A_STRONGER_ONE } from '../../../turn/decline/reasons.ts';
import { needsLook } from '../../table/values.ts';
import { type ThreadTurn, tables } from './thread.ts';

/** The turns in which the built-in model declined the question or a field, and another model could do better. */
export function needingStrongerModel(turns: ThreadTurn[]): ThreadTurn[] {
  const rows = tables.value.flatMap((table) => table.rows);
  const unsure = rows.filter(({ values }) => values.some((value) => value.unsure && needsLook(value)));
  return turns.filter(
    (turn) =>
      turn.steps.some((step) => step.type === 'declined' && step.text.includes(FIND_A_STRONGER_ONE)) ||
      unsure.some(({ answer }) => answer === turn),
  );
}
