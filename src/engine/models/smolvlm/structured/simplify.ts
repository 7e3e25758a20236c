// Rewrites a schema into one that the form and the grammar can follow. The caller validates against the original.
import { isObject, type JsonSchema } from '../../../../base/json-schema.ts';
import { isPlainRecord } from './shape.ts';

/** Keywords that the grammar refuses. */
const UNENFORCEABLE = /^(?:pattern|format|x-.*)$/;
/** Under these, one part of a schema may require a property that another does not name. */
const COMBINATORS = /"(?:allOf|oneOf|if|dependentSchemas)":/;

export function simplify(root: JsonSchema): JsonSchema {
  const mayClose = !COMBINATORS.test(JSON.stringify(root));

  /** `entered` holds the references being inlined, so that a recursive one stays a reference. */
  function rewriteSchema(node: JsonSchema, entered: string[]): JsonSchema {
    const { $ref, ...rest } = node;
    if (typeof $ref === 'string' && !entered.includes($ref)) {
      const target = definitionOf(root, $ref);
      if (target) return rewriteSchema({ ...target, ...rest }, [...entered, $ref]);
    }
    const entries = Object.entries(node)
      // A property that is called "format" is told apart by its value, which is a schema.
      .filter(([key, value]) => !(typeof value === 'string' && UNENFORCEABLE.test(key)))
      .map(([key, value]) => [key, key === 'const' || key === 'enum' ? value : rewrite(value, entered)]);
    const schema: JsonSchema = Object.fromEntries(entries);
    // Left free, the model makes up properties without end.
    return mayClose && isPlainRecord(schema) ? { ...schema, additionalProperties: false } : schema;
  }

  function rewrite(value: unknown, entered: string[]): unknown {
    if (Array.isArray(value)) return value.map((item) => rewrite(item, entered));
    return isObject(value) ? rewriteSchema(value, entered) : value;
  }

  return rewriteSchema(root, []);
}

function definitionOf(root: JsonSchema, reference: string): JsonSchema | undefined {
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/([^/]+)$/.exec(reference) ?? [];
  const definitions = root[section];
  const target = isObject(definitions) ? definitions[name] : undefined;
  return isObject(target) ? target : undefined;
}
