// A row's values as the user checks them: the model's answer, with the user's corrections in its place.
import { isObject, pointerTo } from '../../base/json-schema.ts';
import { type CheckedValue, markOf } from '../../batch/values.ts';
import type { ValueEvidence } from '../../extract/result.ts';
import type { Correction, Corrections, TurnSteps } from '../api.ts';
import { type Kind, kindOf, propertiesOf } from '../fields.ts';

const ADDED_COLUMN: ValueEvidence = {
  status: 'unchecked',
  detail: 'This column was added after you changed the list. Type the value, or undo your changes to the list.',
};

export type Path = [field: string, ...steps: (string | number)[]];

export interface Value extends CheckedValue {
  pointer: string;
  path: Path;
  kind: Kind;
  /** Present once the user has looked at it. */
  review?: 'confirmed' | 'corrected';
  /** What the model had read by then. */
  read?: unknown;
}

export interface Answered {
  answer?: Pick<TurnSteps, 'data' | 'evidence'>;
  corrections: Corrections;
}

export function needsLook(value: Value): boolean {
  return !value.review && Boolean(markOf(value));
}

export function pointerOf(path: Path): string {
  return path.map(String).reduce(pointerTo, '');
}

/** A field as it stands. `undefined` when the row's answer was given before the field was added. */
export function fieldOf({ answer, corrections }: Answered, name: string): Correction | undefined {
  if (Object.hasOwn(corrections, name)) return corrections[name];
  if (!isObject(answer?.data) || !Object.hasOwn(answer.data, name)) return undefined;
  const own = Object.entries(answer.evidence ?? {}).filter(([at]) => `${at}/`.startsWith(`${pointerOf([name])}/`));
  return { value: answer.data[name], evidence: Object.fromEntries(own), read: {} };
}

/** In the schema's order. A list is a value too, which follows those of its lines as a sum does. */
export function valuesOf(row: Answered, schema: unknown): Value[] {
  return Object.entries(propertiesOf(schema)).flatMap(([name, property]) => {
    const field = fieldOf(row, name);
    return field ? valuesIn(field, field.value, property, [name]) : [];
  });
}

function valuesIn(field: Correction, value: unknown, schema: unknown, path: Path): Value[] {
  const { items, required } = isObject(schema) ? schema : {};
  if (isObject(value)) {
    const properties = propertiesOf(schema);
    const names = new Set([...(Array.isArray(required) ? required : []), ...Object.keys(value)]);
    return [...names].flatMap((name) => valuesIn(field, value[name], properties[name], [...path, name]));
  }
  const pointer = pointerOf(path);
  const own: Value = {
    label: path.map((step) => (typeof step === 'number' ? step + 1 : step)).join(' '),
    pointer,
    path,
    kind: kindOf(schema, value),
    value: value ?? null,
    ...(value === undefined ? ADDED_COLUMN : (field.evidence[pointer] ?? { status: 'unchecked' })),
  };
  if (pointer in field.read) {
    own.read = field.read[pointer];
    own.review = JSON.stringify(own.read) === JSON.stringify(own.value) ? 'confirmed' : 'corrected';
  }
  if (!Array.isArray(value)) return [own];
  return [...value.flatMap((item, i) => valuesIn(field, item, items, [...path, i])), own];
}

/** The values of each line of a list. */
export function linesOf(values: Value[], list: string): Value[][] {
  const lines: Value[][] = [];
  for (const value of values) {
    const [field, line] = value.path;
    if (field === list && typeof line === 'number') lines[line] = [...(lines[line] ?? []), value];
  }
  return lines.filter(Boolean);
}
