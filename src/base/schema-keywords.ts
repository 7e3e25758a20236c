// Finds the keywords of a JSON Schema that no draft has. A validator ignores them, so `requried` would require nothing.
import { isObject } from './json-schema.ts';
import { isSlipFor, type KeyPath, keyList, nearestKey, type UnknownKey } from './unknown-keys.ts';

const HOLD_NAMED_SCHEMAS = keyList('properties patternProperties $defs definitions dependentSchemas dependencies');
const HOLD_SCHEMAS = keyList(`items prefixItems additionalItems unevaluatedItems contains additionalProperties
  unevaluatedProperties propertyNames anyOf oneOf allOf not if then else contentSchema`);
/** The other keywords of drafts 4 to 2020-12, then OpenAPI's, ajv's and Gemini's, which generators write. */
const HOLD_VALUES = keyList(`type enum const required dependentRequired format pattern minimum maximum exclusiveMinimum
  exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems minContains maxContains minProperties
  maxProperties title description default examples deprecated readOnly writeOnly contentEncoding contentMediaType
  $schema $id $ref $comment $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor $vocabulary
  nullable example discriminator formatMinimum formatMaximum formatExclusiveMinimum formatExclusiveMaximum
  propertyOrdering`);
const KEYWORDS = [...HOLD_NAMED_SCHEMAS, ...HOLD_SCHEMAS, ...HOLD_VALUES];

export function unknownKeywordsIn(schema: unknown, path: KeyPath = []): UnknownKey[] {
  if (Array.isArray(schema)) return schema.flatMap((inner, i) => unknownKeywordsIn(inner, [...path, i]));
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    const here = [...path, keyword];
    if (HOLD_SCHEMAS.includes(keyword)) return unknownKeywordsIn(value, here);
    if (HOLD_NAMED_SCHEMAS.includes(keyword) && isObject(value)) {
      return Object.entries(value).flatMap(([name, inner]) => unknownKeywordsIn(inner, [...here, name]));
    }
    if (KEYWORDS.includes(keyword) || keyword.startsWith('x-')) return [];
    return [{ path: here, value, hint: hintFor(keyword, value) }];
  });
}

export function keywordWarning({ path, hint }: UnknownKey): string {
  return `${path.join('.')}: JSON Schema has no such keyword, so it is ignored. ${hint}`;
}

function hintFor(keyword: string, value: unknown): string {
  const nearest = nearestKey(keyword, KEYWORDS);
  if (isSlipFor(keyword, nearest)) return `Did you mean ${nearest}?`;
  return isObject(value) && 'type' in value
    ? 'A field belongs under properties.'
    : `The nearest keyword is ${nearest}.`;
}
