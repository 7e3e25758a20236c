// A schema as the fields that a person would write for it.
import { isObject } from '../base/json-schema.ts';

/** `undefined` for a schema that names no fields. */
export function fieldsOf(schema: unknown): string | undefined {
  if (!isObject(schema) || !isObject(schema.properties)) return undefined;
  return Object.entries(schema.properties)
    .map(([name, field]) => name + suffixOf(field))
    .join(', ');
}

function suffixOf(field: unknown): string {
  if (!isObject(field)) return '';
  const rows = fieldsOf(field.items);
  if (rows) return `[${rows}]`;
  const type = field.format === 'date' ? 'date' : [field.type].flat().find((one) => one !== 'null' && one !== 'string');
  return type ? `:${type}` : '';
}
