// Fits an MCP tool's name and schema to what every provider takes. One tool that a provider refuses would fail each turn.
import { createHash } from 'node:crypto';
import { isObject, type JsonSchema, mapSchemas } from '../../base/json-schema.ts';

const MAX_NAME_LENGTH = 64;
const BRANCHES = ['anyOf', 'oneOf', 'allOf'];

/** A name that had to change ends in a hash, so that it stays unlike any other whatever else is listed. */
export function fitName(name: string): string {
  const plain = name.replace(/[^\w-]/g, '_');
  if (plain === name && name.length <= MAX_NAME_LENGTH && name) return name;
  return `${plain.slice(0, MAX_NAME_LENGTH - 7)}_${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}

export interface FittedParameters {
  schema: JsonSchema;
  /** The model's arguments, under the server's names. */
  restore(args: Record<string, unknown>): Record<string, unknown>;
}

/** The server checks the arguments against its own schema, so this one may be looser. */
export function fitParameters(given: unknown): FittedParameters {
  const { properties, required, ...root } = modern(isObject(given) ? given : {});
  // No provider takes alternatives at the top.
  const branches = BRANCHES.flatMap((keyword) => root[keyword]).filter(isObject);
  for (const keyword of [...BRANCHES, 'enum', 'not']) delete root[keyword];
  const all = Object.entries(
    Object.assign({}, ...[...branches.map((it) => it.properties), properties].filter(isObject)),
  );
  const names = new Map(all.map(([name]) => [fitName(name), name]));
  const schema = {
    ...root,
    type: 'object',
    properties: Object.fromEntries(all.map(([name, inner]) => [fitName(name), inner])),
    ...(Array.isArray(required) && {
      required: required.map((name) => fitName(String(name))).filter((name) => names.has(name)),
    }),
  };
  const restore: FittedParameters['restore'] = (args) =>
    Object.fromEntries(Object.entries(args).map(([name, value]) => [names.get(name) ?? name, value]));
  return { schema, restore };
}

/** Without the forms of older drafts, and with the `items` that OpenAI demands of every array. */
function modern({ $schema: _, ...schema }: JsonSchema): JsonSchema {
  if (!Array.isArray(schema.required)) delete schema.required;
  for (const bound of ['exclusiveMinimum', 'exclusiveMaximum']) {
    if (typeof schema[bound] === 'boolean') delete schema[bound];
  }
  if (Array.isArray(schema.items)) schema.items = { anyOf: schema.items };
  if ([schema.type].flat().includes('array')) schema.items ??= {};
  return mapSchemas(schema, modern);
}
