// Apart from answer-format.ts, so that only a turn with a schema pays for loading ajv.
import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import type { JsonSchema } from '../../base/json-schema.ts';

/** A camera sends the same schema all day, and compiling one takes tens of milliseconds. */
const compiled = new LRUCache<string, ValidateFunction>({ max: 16 });

export function compileSchema(schema: JsonSchema, draft: string): ValidateFunction {
  const Validator = /draft-0\d/.test(draft) ? Ajv : Ajv2020;
  const key = JSON.stringify([draft, schema]);
  const validate =
    compiled.get(key) ?? compile(new Validator({ strict: false, allErrors: true, logger: false }), schema);
  compiled.set(key, validate);
  return validate;
}

function compile(ajv: Ajv, schema: JsonSchema): ValidateFunction {
  const [fault] = ajv.validateSchema(schema) ? [] : (ajv.errors ?? []);
  if (!fault) return formats.default(ajv).compile(schema);
  const allowed = fault.params.allowedValues ? `: ${fault.params.allowedValues.join(', ')}` : '';
  throw new Error(`${fault.instancePath.slice(1)} ${fault.message}${allowed}`);
}
