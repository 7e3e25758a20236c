// Apart from answer-format.ts, so that only a turn with a schema pays for loading ajv.
import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import type { JsonSchema } from '../../models/schema.ts';

export function compileSchema(schema: JsonSchema, draft: string): ValidateFunction {
  const Validator = /draft-0\d/.test(draft) ? Ajv : Ajv2020;
  return formats.default(new Validator({ strict: false, allErrors: true, logger: false })).compile(schema);
}
