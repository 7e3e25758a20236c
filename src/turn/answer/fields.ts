import { MurError } from '../../base/errors.ts';
import type { JsonSchema } from '../../base/json-schema.ts';

const TYPES: Record<string, string> = {
  text: 'string',
  string: 'string',
  number: 'number',
  integer: 'integer',
  boolean: 'boolean',
};
const TYPED = new RegExp(`^(.+?)[\\s:]+(${Object.keys(TYPES).join('|')})$`, 'i');

/** The schema for a list such as `vendor, due date, total number`. Every field may be null. */
export function schemaOfFields(list: string): JsonSchema {
  const remedy = "Write them like --fields 'vendor, date, total number'.";
  const fields = new Map<string, JsonSchema>();
  for (const field of list.split(/[,;\n，]/).map((written) => written.trim())) {
    const [, name = field, type = 'text'] = TYPED.exec(field) ?? [];
    if (fields.has(name)) throw new MurError('usage', `The field "${name}" is named twice.`, remedy);
    if (name) fields.set(name, { type: [TYPES[type.toLowerCase()], 'null'] });
  }
  if (!fields.size) throw new MurError('usage', 'No field is named.', remedy);
  return {
    type: 'object',
    properties: Object.fromEntries(fields),
    required: [...fields.keys()],
    additionalProperties: false,
  };
}
