import type * as z from 'zod';
import { MurError } from '../base/errors.ts';
import { plainIssue } from '../base/yaml.ts';

/** A value that cannot be stored. Each interface has its own name for the field: a flag, or a label. */
export class InvalidField extends MurError {
  readonly field: string;
  readonly #predicate: string;

  /** `predicate` follows the field's name directly: ` is empty`, or `: there is no such provider`. */
  constructor(field: string, predicate: string, remedy?: string) {
    super('usage', `${field || 'It'}${predicate}.`, remedy);
    this.field = field;
    this.#predicate = predicate;
  }

  labelled(label: string): MurError {
    return new MurError('usage', `${label}${this.#predicate}.`, this.remedy);
  }
}

export function checkFields<Value>(schema: z.ZodType<Value>, fields: object): Value {
  const checked = schema.safeParse(fields, { error: plainIssue });
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  throw new InvalidField(String(issue?.path[0] ?? ''), ` ${issue?.message}`);
}
