// Finds the keys of a YAML file that its schema does not have.
import * as z from 'zod';
import { isObject } from './json-schema.ts';
import { isSlipFor, type KeyPath, nearestKey, type UnknownKey } from './unknown-keys.ts';

/** Keys by the path of their mapping, such as `models.*.vision`. The top has the path ''. */
export type KeyTable = Readonly<Record<string, readonly string[]>>;

/** `foreign` has the keys that another program reads. They pass, with all that is below them. */
export function unknownKeysIn(data: unknown, schema: z.core.$ZodType, foreign: KeyTable): UnknownKey[] {
  const own: KeyTable = Object.fromEntries(mappingsOf(schema, ''));
  const walk = (value: unknown, node: z.core.$ZodType, path: KeyPath, place: string): UnknownKey[] => {
    if (!isObject(value) && !Array.isArray(value)) return [];
    const children = childrenOf(node);
    if (!children.size) return [];
    return Object.entries(value).flatMap(([key, inner]) => {
      const step = children.has('*') ? '*' : key;
      const child = children.get(step);
      const innerPath = [...path, Array.isArray(value) ? Number(key) : key];
      if (child) return walk(inner, child, innerPath, joined(place, step));
      if (Array.isArray(value) || foreign[place]?.includes(key)) return [];
      return [{ path: innerPath, value: inner, ...guess(key, place, own, foreign) }];
    });
  };
  return walk(data, schema, [], '');
}

function guess(key: string, place: string, own: KeyTable, foreign: KeyTable): Pick<UnknownKey, 'meant' | 'hint'> {
  const nearest = nearestKey(key, own[place] ?? []);
  const slipFor = [nearest, nearestKey(key, foreign[place] ?? [])].find((known) => known && isSlipFor(key, known));
  // A right key at the wrong depth is the usual slip of indentation.
  const home = Object.keys(own).find((other) => own[other]?.includes(key));
  if (home !== undefined) {
    return { meant: joined(home, key), hint: `It belongs ${home ? `under ${home}` : 'at the top'}.` };
  }
  if (slipFor) return { meant: joined(place, slipFor), hint: `Did you mean ${slipFor}?` };
  return { hint: `The nearest known key is ${nearest}.` };
}

function mappingsOf(schema: z.core.$ZodType, place: string): [string, string[]][] {
  const children = [...childrenOf(schema)];
  const names = children.map(([name]) => name).filter((name) => name !== '*');
  return [[place, names], ...children.flatMap(([name, child]) => mappingsOf(child, joined(place, name)))];
}

/** The schemas one level down, by key; `*` stands for every item of a list or a record. */
function childrenOf(schema: z.core.$ZodType): Map<string, z.core.$ZodType> {
  if (schema instanceof z.ZodObject) return new Map(Object.entries(schema.shape));
  if (schema instanceof z.ZodArray) return new Map([['*', schema.element]]);
  if (schema instanceof z.ZodRecord) return new Map([['*', schema.valueType]]);
  const isWrapper =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return isWrapper ? childrenOf(schema.unwrap()) : new Map();
}

function joined(place: string, key: string): string {
  return place ? `${place}.${key}` : key;
}
