// Sorts a JSON Schema by how its value is best got out of a small model.
import { z } from 'zod';

export type JsonSchema = Record<string, unknown>;
export type ScalarType = z.infer<typeof scalarType>;

export type Shape =
  /** Asked for one property at a time. */
  | { kind: 'record'; properties: Record<string, JsonSchema>; required: string[] }
  /** Asked for in plain words. */
  | { kind: 'scalar'; type: ScalarType; nullable: boolean; minimum: number; maximum: number }
  /** Strings, asked for as a list in plain words. */
  | { kind: 'list'; maxItems?: number }
  /** Written as JSON, under a grammar. */
  | { kind: 'other' };

const ANNOTATIONS = new Set(['$schema', '$id', '$comment', 'title', 'description', 'default', 'examples']);
const DEFINITIONS = new Set(['$defs', 'definitions']);

const scalarType = z.enum(['string', 'number', 'integer', 'boolean']);
const typeName = z.union([scalarType, z.literal('null')]);

// Strict, so that a schema with any further constraint goes to the grammar, which enforces it.
const recordSchema = z
  .strictObject({
    type: z.literal('object'),
    properties: z.record(z.string(), z.looseObject({})),
    required: z.array(z.string()).default([]),
    additionalProperties: z.unknown().optional(),
  })
  .refine(({ properties, required }) => required.every((name) => name in properties));

const scalarSchema = z.union([
  z.strictObject({
    type: z.union([typeName.transform((type) => [type]), z.array(typeName)]),
    minimum: z.number().optional(),
    maximum: z.number().optional(),
  }),
  z
    .strictObject({ anyOf: z.array(z.strictObject({ type: typeName })) })
    .transform(({ anyOf }) => ({ type: anyOf.map(({ type }) => type), minimum: undefined, maximum: undefined })),
]);

const listSchema = z.strictObject({
  type: z.literal('array'),
  items: z.strictObject({ type: z.literal('string'), description: z.string().optional() }),
  maxItems: z.int().nonnegative().optional(),
  uniqueItems: z.boolean().optional(),
});

export function shapeOf(schema: JsonSchema): Shape {
  const constraints = Object.fromEntries(
    Object.entries(schema).filter(([keyword]) => !ANNOTATIONS.has(keyword) && !DEFINITIONS.has(keyword)),
  );
  const record = recordSchema.safeParse(constraints).data;
  // A reference to anything but a definition would lose its target once the properties are taken apart.
  if (record && !/"\$ref":"(?!#\/(?:\$defs|definitions)\/)/.test(JSON.stringify(schema))) {
    const definitions = Object.fromEntries(Object.entries(schema).filter(([keyword]) => DEFINITIONS.has(keyword)));
    const properties = Object.entries(record.properties).map(([name, part]) => [name, { ...part, ...definitions }]);
    return { kind: 'record', properties: Object.fromEntries(properties), required: record.required };
  }

  const list = listSchema.safeParse(constraints).data;
  if (list) return { kind: 'list', maxItems: list.maxItems };

  const scalar = scalarSchema.safeParse(constraints).data;
  const [type, ...others] = scalar?.type.filter((name) => name !== 'null') ?? [];
  if (!scalar || !type || others.length > 0) return { kind: 'other' };
  const { minimum = Number.NEGATIVE_INFINITY, maximum = Number.POSITIVE_INFINITY } = scalar;
  return { kind: 'scalar', type, nullable: scalar.type.includes('null'), minimum, maximum };
}

/** Without `pattern`, `format` and extensions, which the grammar refuses. The caller's validation still has them. */
export function enforceablePart(schema: JsonSchema): JsonSchema {
  // A property that has one of these names is told apart by its value, which is a schema.
  const isRefused = (key: string, value: unknown): boolean =>
    typeof value === 'string' && /^(?:pattern|format|x-.*)$/.test(key);
  return JSON.parse(JSON.stringify(schema), (key, value) => (isRefused(key, value) ? undefined : value));
}
