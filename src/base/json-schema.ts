// Providers enforce only a subset of JSON Schema. The whole schema is always checked on our side.

export type JsonSchema = Record<string, unknown>;

const MAPS_OF_SCHEMAS = ['properties', '$defs', 'definitions'];
const SCHEMAS = ['items', 'anyOf', 'allOf', 'oneOf'];

export function isObject(value: unknown): value is JsonSchema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The schema, with `change` made to each that is directly inside it. */
export function mapSchemas(schema: JsonSchema, change: (inner: JsonSchema) => JsonSchema): JsonSchema {
  const each = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(each) : isObject(value) ? change(value) : value;
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (SCHEMAS.includes(keyword)) return [keyword, each(value)];
    if (!MAPS_OF_SCHEMAS.includes(keyword) || !isObject(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, each(inner)]))];
  });
  return Object.fromEntries(entries);
}

/** Whether OpenAI's strict mode takes it: every object is closed, and all its properties are required. */
export function isStrict(schema: JsonSchema): boolean {
  const { properties, required } = schema;
  if (isObject(properties) || schema.type === 'object') {
    const allRequired = Object.keys(properties ?? {}).every(
      (name) => Array.isArray(required) && required.includes(name),
    );
    if (!allRequired || schema.additionalProperties !== false) return false;
  }
  const inner = [
    ...MAPS_OF_SCHEMAS.flatMap((keyword) => Object.values(schema[keyword] ?? {})),
    ...SCHEMAS.flatMap((keyword) => schema[keyword]),
  ];
  return inner.filter(isObject).every(isStrict);
}

/** The JSON Pointer of a property or an item. */
export function pointerTo(parent: string, key: string): string {
  return `${parent}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}
