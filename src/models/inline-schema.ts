// Ollama reads a tool's schema into a fixed structure. It drops `$ref`, `oneOf`, `allOf` and `const`, and refuses `true`.
import { unescape as unescapeUri } from 'node:querystring';
import { isObject, type JsonSchema, mapSchemas } from '../base/json-schema.ts';

/** References that refer to one another can double a schema at each level. */
const MAX_EXPANSIONS = 200;

/** The same schema in the keywords that Ollama keeps. Where it refers to itself, only the type stands. */
export function inlinedSchema(root: JsonSchema): JsonSchema {
  let expansions = 0;
  const inline = (schema: JsonSchema, within: string[]): JsonSchema => {
    const { $ref, $defs: _, definitions: __, allOf, oneOf, const: only, properties, ...own } = schema;
    if (typeof $ref === 'string') {
      const target = resolve(root, $ref);
      const { $ref: ___, ...beside } = schema;
      if (within.includes($ref) || ++expansions > MAX_EXPANSIONS)
        return inline({ type: target.type, ...beside }, within);
      return merged(inline(target, [...within, $ref]), inline(beside, within));
    }
    const plain = {
      ...own,
      ...(oneOf !== undefined && { anyOf: oneOf }),
      ...(only !== undefined && { enum: [only] }),
      ...(isObject(properties) && { properties: withoutBooleans(properties) }),
    };
    if (Array.isArray(plain.anyOf)) plain.anyOf = Object.values(withoutBooleans({ ...plain.anyOf }));
    const parts = Array.isArray(allOf) ? allOf.filter(isObject).map((part) => inline(part, within)) : [];
    return [...parts, mapSchemas(plain, (inner) => inline(inner, within))].reduce(merged);
  };
  return inline(root, ['#']);
}

/** `true` takes anything, as `{}` does. `false` takes nothing, so it is not offered. */
function withoutBooleans(schemas: object): JsonSchema {
  const offered = Object.entries(schemas).filter(([, schema]) => schema !== false);
  return Object.fromEntries(offered.map(([name, schema]) => [name, schema === true ? {} : schema]));
}

function merged(first: JsonSchema, second: JsonSchema): JsonSchema {
  const { properties, required } = first;
  return {
    ...first,
    ...second,
    ...(isObject(properties) && isObject(second.properties) && { properties: { ...properties, ...second.properties } }),
    ...(Array.isArray(required) &&
      Array.isArray(second.required) && { required: [...new Set([...required, ...second.required])] }),
  };
}

/** A reference that leads outside the schema, or nowhere, takes anything. */
function resolve(root: JsonSchema, reference: string): JsonSchema {
  const [document, ...steps] = unescapeUri(reference).split('/');
  const target = steps.reduce<unknown>(
    (node, step) => (node as JsonSchema | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  );
  return document === '#' && isObject(target) ? target : {};
}
