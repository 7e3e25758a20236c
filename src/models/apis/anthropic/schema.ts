// The part of a JSON Schema that Anthropic's structured output takes. The prompt has all of it, and so has our check.
import { isObject, type JsonSchema, mapSchemas } from '../../../base/json-schema.ts';

const KEYWORDS = 'type title description properties required items enum const anyOf allOf $ref $defs definitions'.split(
  ' ',
);
const FORMATS = 'date-time time date duration email hostname uri ipv4 ipv6 uuid'.split(' ');
const SAYS_TYPE = ['type', 'enum', 'const', 'anyOf', 'allOf', '$ref'];
/** The API refuses a schema with more unions or optional properties than these. */
const MAX_UNIONS = 16;
const MAX_OPTIONAL = 24;

/** Nothing for a schema that the API would refuse, or that would lose answers by being closed. */
export function outputFormatOf(schema: JsonSchema): { type: 'json_schema'; schema: JsonSchema } | undefined {
  return isEnforceable(schema) ? { type: 'json_schema', schema: reduced(schema) } : undefined;
}

function reduced({ oneOf, ...schema }: JsonSchema): JsonSchema {
  const isTaken = ([keyword, value]: [string, unknown]): boolean =>
    keyword === 'format' ? FORMATS.includes(String(value)) : KEYWORDS.includes(keyword) && value !== undefined;
  const taken = Object.fromEntries(Object.entries({ anyOf: oneOf, ...schema }).filter(isTaken));
  return { ...(isObject(schema.properties) && { additionalProperties: false }), ...mapSchemas(taken, reduced) };
}

function isEnforceable(root: JsonSchema): boolean {
  let [unions, optional, isOpen] = [0, 0, false];
  const count = (schema: JsonSchema): JsonSchema => {
    const { type, anyOf, oneOf, properties, required, additionalProperties, patternProperties, prefixItems } = schema;
    if (Array.isArray(type) || anyOf || oneOf) unions++;
    if (isObject(properties)) optional += Object.keys(properties).length - [required ?? []].flat().length;
    const isMap = [type].flat().includes('object') && (!properties || isObject(additionalProperties));
    const isAny = !oneOf && !SAYS_TYPE.some((keyword) => keyword in schema);
    isOpen ||= isMap || isAny || Boolean(patternProperties || prefixItems);
    return mapSchemas(schema, count);
  };
  count(root);
  return !isOpen && unions <= MAX_UNIONS && optional <= MAX_OPTIONAL;
}
