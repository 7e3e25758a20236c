// An answer's values as a person checks them: each with a label and its evidence.
import { isObject, pointerTo } from '../base/json-schema.ts';
import type { ValueEvidence } from '../extract/result.ts';
import type { Region } from '../image/geometry.ts';
import type { RawAnswer } from '../look/raw-result.ts';

/** In heights of a line. A value's label mostly stands before it. */
const MARGINS = { before: 20, after: 6, across: 1.3 };

type Mark = 'doubtful' | 'not found' | 'unread' | 'unsure';

export interface CheckedValue extends ValueEvidence {
  /** Such as `total`, or `lines 2 price`. Rows count from 1. */
  label: string;
  value: unknown;
}

/** In the answer's order. */
export function checkedValues({ answer, evidence = {} }: Pick<RawAnswer, 'answer' | 'evidence'>): CheckedValue[] {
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

/** Why a person should look at it. An unchecked value has a `detail` only where text might have confirmed it. */
export function markOf({ status, detail, unsure }: ValueEvidence): Mark | undefined {
  if (unsure) return 'unsure';
  if (status === 'unchecked') return detail ? 'unread' : undefined;
  return status === 'found' ? undefined : status === 'doubtful' ? status : 'not found';
}

export function markedFirst(values: CheckedValue[]): CheckedValue[] {
  return values.toSorted((a, b) => Number(!markOf(a)) - Number(!markOf(b)));
}

/** What a cut-out shows of the page around a value's box. It may reach past the page. */
export function surroundings({ x, y, width, height }: Region): Region {
  const { before, after, across } = MARGINS;
  return {
    x: x - before * height,
    y: y - across * height,
    width: width + (before + after) * height,
    height: (1 + 2 * across) * height,
  };
}
