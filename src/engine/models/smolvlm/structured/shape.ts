// Sorts a JSON Schema by how its value is best got out of a small model.
import * as z from 'zod';
import { isObject, type JsonSchema } from '../../../../base/json-schema.ts';

type ScalarType = z.infer<typeof scalarType>;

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
  const constraints = constraintsOf(schema);
  const record = recordSchema.safeParse(constraints).data;
  // A reference would lose its target once the properties are taken apart.
  if (record && !JSON.stringify(schema).includes('"$ref":')) {
    return { kind: 'record', properties: record.properties, required: record.required };
  }

  const list = listSchema.safeParse(constraints).data;
  if (list) return { kind: 'list', maxItems: list.maxItems };

  const scalar = scalarSchema.safeParse(constraints).data;
  const [type, ...others] = scalar?.type.filter((name) => name !== 'null') ?? [];
  if (!scalar || !type || others.length > 0) return { kind: 'other' };
  const { minimum = Number.NEGATIVE_INFINITY, maximum = Number.POSITIVE_INFINITY } = scalar;
  return { kind: 'scalar', type, nullable: scalar.type.includes('null'), minimum, maximum };
}

/** Whether `value` is an object's schema that names all the properties that it requires, and says no more. */
export function isPlainRecord(value: JsonSchema): boolean {
  return recordSchema.safeParse(constraintsOf(value)).success;
}

export function takesNull({ type, anyOf }: JsonSchema): boolean {
  return [type].flat().includes('null') || [anyOf].flat().some((branch) => isObject(branch) && takesNull(branch));
}

function constraintsOf(schema: JsonSchema): JsonSchema {
  const constrains = (keyword: string): boolean => !ANNOTATIONS.has(keyword) && !DEFINITIONS.has(keyword);
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => constrains(keyword)));
}
