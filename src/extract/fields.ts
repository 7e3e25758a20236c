// The values of an answer, each with what its schema says of it.
import { isObject, type JsonSchema, pointerTo } from '../base/json-schema.ts';
import { wordsOf } from './labels.ts';

export interface Field {
  /** The property's name, as `wordsOf` gives it. */
  name: string;
  /** The first clause of the schema's description or title, likewise. What follows it may say what is not meant. */
  description: string;
  types: string[];
  isDate: boolean;
  isChoice: boolean;
}

export interface Value extends Field {
  pointer: string;
  value: unknown;
  /** The pointer of the list's item that it is in. */
  row?: string;
}

/** These say nothing without the name of the object that holds them. */
const BARE_NAMES = /^(name|value|amount|number|text|date)$/;
const CLAUSE_END = /[.;] |\b(?:not|never|if|unless|else|rather than|or null|e\.g)\b/i;
const MAX_REFERENCES = 16;

/** Every value that is no object or list, in the answer's order. */
export function valuesIn(data: unknown, root: JsonSchema): Value[] {
  const visit = (value: unknown, schemas: JsonSchema[], at: Pick<Value, 'pointer' | 'name' | 'row'>): Value[] => {
    if (!isObject(value) && !Array.isArray(value)) return [{ ...fieldOf(at.name, schemas), ...at, value }];
    return Object.entries(value).flatMap(([key, child]) => {
      const pointer = pointerTo(at.pointer, key);
      if (Array.isArray(value)) {
        return visit(
          child,
          schemas.flatMap(({ items }) => branchesOf(items, root)),
          { ...at, pointer, row: pointer },
        );
      }
      const own = wordsOf(key);
      const name = BARE_NAMES.test(own) && !at.row ? `${at.name} ${own}`.trim() : own;
      const inner = schemas.flatMap(({ properties }) =>
        isObject(properties) ? branchesOf(properties[key], root) : [],
      );
      return visit(child, inner, { ...at, pointer, name });
    });
  };
  return visit(data, branchesOf(root, root), { pointer: '', name: '' });
}

export function fieldOf(name: string, schemas: JsonSchema[]): Field {
  const [text = ''] = schemas
    .flatMap(({ description, title }) => [description, title])
    .filter((it) => typeof it === 'string');
  return {
    name,
    description: wordsOf(text.split(CLAUSE_END)[0] ?? ''),
    types: schemas.flatMap(({ type }) => [type].flat().filter((it) => typeof it === 'string')),
    isDate: schemas.some(({ format }) => format === 'date' || format === 'date-time'),
    isChoice: schemas.some((schema) => 'enum' in schema || 'const' in schema),
  };
}

/** A schema, and all that it refers to or combines. */
export function branchesOf(schema: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  if (!isObject(schema) || depth > MAX_REFERENCES) return [];
  const steps = typeof schema.$ref === 'string' ? schema.$ref.split('/').slice(1) : undefined;
  const target = steps?.reduce<unknown>((at, step) => (isObject(at) ? at[step] : undefined), root);
  const others = [target, schema.anyOf, schema.oneOf, schema.allOf].flat();
  return [schema, ...others.flatMap((other) => branchesOf(other, root, depth + 1))];
}
