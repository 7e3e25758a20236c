import { FIND_A_STRONGER_ONE } from '../../../turn/decline/reasons.ts';
import { valuesOf } from './blocks.ts';
import type { ThreadTurn } from './thread.ts';

/** Whether the built-in model declined the question or a field, and another model could do better. None hears sound. */
export function needsStrongerModel(turn: ThreadTurn): boolean {
  return (
    turn.steps.some((step) => step.type === 'declined' && step.text.includes(FIND_A_STRONGER_ONE)) ||
    valuesOf(turn).some(({ unsure }) => unsure)
  );
}
