// An answer's values as a person checks them: each with a label and its evidence.
import { isObject, pointerTo } from '../base/json-schema.ts';
import type { Answered } from '../look/result.ts';
import type { ValueEvidence } from '../text/evidence/result.ts';

export interface CheckedValue extends ValueEvidence {
  /** Such as `total`, or `lines 2 price`. Rows count from 1. */
  label: string;
  value: unknown;
}

/** In the answer's order. */
export function checkedValues({ answer, evidence = {} }: Pick<Answered, 'answer' | 'evidence'>): CheckedValue[] {
  const visit = (value: unknown, pointer: string, steps: string[]): CheckedValue[] => {
    if (!isObject(value) && !Array.isArray(value)) {
      return [{ label: steps.join(' ') || 'answer', value, status: 'unchecked', ...evidence[pointer] }];
    }
    return Object.entries(value).flatMap(([key, child], i) =>
      visit(child, pointerTo(pointer, key), [...steps, Array.isArray(value) ? String(i + 1) : key]),
    );
  };
  return visit(answer, '', []);
}

/** Why a person should look at it. An unchecked value has a `detail` only where print might have confirmed it. */
export function markOf({ status, detail }: ValueEvidence): 'doubtful' | 'not found' | 'unread' | undefined {
  if (status === 'unchecked') return detail ? 'unread' : undefined;
  return status === 'found' ? undefined : status === 'doubtful' ? status : 'not found';
}
