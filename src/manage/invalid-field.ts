import type * as z from 'zod';
import { MurError } from '../base/errors.ts';
import { plainIssue } from '../base/yaml.ts';

/** A value that cannot be stored. Each interface has its own name for the field: a flag, or a label. */
export class InvalidField extends MurError {
  readonly field: string;
  readonly #problem: string;
  readonly #remedy?: string;

  /** `problem` follows the field's name directly: ` is empty`, or `: there is no such provider`. */
  constructor(field: string, problem: string, remedy?: string) {
    super('usage', `${field || 'It'}${problem}.`, remedy);
    this.field = field;
    this.#problem = problem;
    this.#remedy = remedy;
  }

  labelled(label: string): MurError {
    return new MurError('usage', `${label}${this.#problem}.`, this.#remedy);
  }
}

export function checkFields<Value>(schema: z.ZodType<Value>, fields: object): Value {
  const checked = schema.safeParse(fields, { error: plainIssue });
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  throw new InvalidField(String(issue?.path[0] ?? ''), ` ${issue?.message}`);
}
