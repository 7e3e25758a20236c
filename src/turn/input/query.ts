// The words by which pages and passages are ranked.
import { isObject } from '../../base/json-schema.ts';
import type { TurnRequest } from '../types.ts';

export function queryFor(question: string, { format }: TurnRequest): string {
  return [question, ...fieldWordsIn(format?.schema)].join('\n');
}

/** The names and descriptions of a schema's fields. */
function fieldWordsIn(schema: unknown): string[] {
  if (!isObject(schema)) return [];
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [
    ...(typeof schema.description === 'string' ? [schema.description] : []),
    ...fields.flatMap(([name, field]) => [name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '), ...fieldWordsIn(field)]),
    ...fieldWordsIn(schema.items),
  ];
}
