// What the user can do to a field. Each function gives the field as it is to be stored.
import { isObject } from '../../base/json-schema.ts';
import type { ValueEvidence } from '../../extract/result.ts';
import type { Correction } from '../api.ts';
import { pointerOf, type Value } from './values.ts';

const ADDED_LINE: ValueEvidence = { status: 'unchecked', detail: 'You added this line. Type its values.' };

/** The same value as before confirms it. */
export function withValue(field: Correction, { path, pointer, value }: Value, next: unknown): Correction {
  return { ...field, value: replaced(field.value, path.slice(1), next), read: { [pointer]: value, ...field.read } };
}

/** Gives `undefined` when the whole field is the model's again. `answered` is that field in the newest answer. */
export function undone(field: Correction, { path, pointer, read }: Value, answered: unknown): Correction | undefined {
  const { [pointer]: _, ...rest } = field.read;
  const value = replaced(field.value, path.slice(1), read);
  const isUnchanged = !Object.keys(rest).length && JSON.stringify(value) === JSON.stringify(answered);
  return path.length === 1 || isUnchanged ? undefined : { ...field, value, read: rest };
}

/** The new line's cells need a look, so Enter leads through them. */
export function withLine(field: Correction, list: string, columns: string[]): Correction {
  const lines = Array.isArray(field.value) ? field.value : [];
  const marks = columns.map((column) => [pointerOf([list, lines.length, column]), ADDED_LINE]);
  return {
    ...field,
    value: [...lines, Object.fromEntries(columns.map((column) => [column, null]))],
    evidence: { ...field.evidence, ...Object.fromEntries(marks) },
  };
}

export function withoutLine(field: Correction, list: string, line: number): Correction {
  const start = `${pointerOf([list])}/`;
  const renumbered = <Entry>(entries: Record<string, Entry>): Record<string, Entry> =>
    Object.fromEntries(
      Object.entries(entries).flatMap(([pointer, entry]) => {
        const [index, ...rest] = pointer.slice(start.length).split('/');
        if (!pointer.startsWith(start) || Number(index) < line) return [[pointer, entry]];
        return Number(index) === line ? [] : [[start + [Number(index) - 1, ...rest].join('/'), entry]];
      }),
    );
  const lines = Array.isArray(field.value) ? field.value : [];
  return { value: lines.toSpliced(line, 1), evidence: renumbered(field.evidence), read: renumbered(field.read) };
}

function replaced(within: unknown, [step, ...rest]: (string | number)[], next: unknown): unknown {
  if (step === undefined) return next;
  if (Array.isArray(within)) return within.with(Number(step), replaced(within[Number(step)], rest, next));
  const object = isObject(within) ? within : {};
  return { ...object, [step]: replaced(object[step], rest, next) };
}
