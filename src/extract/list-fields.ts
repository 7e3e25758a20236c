// The lists of rows in a schema and in an answer.
import { isObject, type JsonSchema, pointerTo } from '../base/json-schema.ts';
import type { ParsedDocument } from './document.ts';
import { branchesOf, fieldOf } from './fields.ts';
import { type ListField, type ListRow, readList } from './lists/index.ts';
import { takes } from './settle.ts';

export interface AnswerList {
  pointer: string;
  /** Empty for a null too. */
  items: unknown[];
  fields: ListField[];
}

/** A schema with any other keyword might refuse what the table has. */
const PLAIN_KEYWORDS = [
  'type',
  'format',
  'title',
  'description',
  'anyOf',
  '$ref',
  'items',
  'properties',
  'required',
  'additionalProperties',
];

export function listsIn(
  value: unknown,
  root: JsonSchema,
  schemas = branchesOf(root, root),
  pointer = '',
): AnswerList[] {
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, child]) =>
      listsIn(child, root, columnsIn(schemas, root).get(key) ?? [], pointerTo(pointer, key)),
    );
  }
  const rows = schemas.flatMap(({ items }) => branchesOf(items, root));
  const items = Array.isArray(value) ? value : [];
  const fields = fieldsOf(columnsIn(rows, root));
  const own = fields.length || items.some(isObject) ? [{ pointer, items, fields }] : [];
  return [...own, ...items.flatMap((item, i) => listsIn(item, root, rows, `${pointer}/${i}`))];
}

/** The lists of a record that a document's tables give without a model, by their keys. */
export function proposedLists(root: JsonSchema, [document, other]: ParsedDocument[]): Map<string, ListRow[]> {
  const lists = new Map<string, ListRow[]>();
  if (!document || other) return lists;
  for (const [key, schemas] of columnsIn([root], root)) {
    const rows = schemas.flatMap(({ items }) => branchesOf(items, root));
    const columns = columnsIn(rows, root);
    const all = [...schemas, ...rows, ...[...columns.values()].flat()];
    if (!columns.size || !all.flatMap(Object.keys).every((word) => PLAIN_KEYWORDS.includes(word))) continue;
    const dateOrder = document.dateOrder ?? document.likelyDateOrder;
    const read = readList(fieldsOf(columns), { ...document, dateOrder });
    const fits = (row: ListRow): boolean => [...columns].every(([name, it]) => takes(fieldOf(name, it), row[name]));
    if (read?.every(fits)) lists.set(key, read);
  }
  return lists;
}

function columnsIn(schemas: JsonSchema[], root: JsonSchema): Map<string, JsonSchema[]> {
  const entries = schemas.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : []));
  return new Map(entries.map(([key, schema]) => [key, branchesOf(schema, root)]));
}

function fieldsOf(columns: Map<string, JsonSchema[]>): ListField[] {
  return [...columns].map(([key, schemas]) => {
    const { isDate, types } = fieldOf(key, schemas);
    return { key, type: isDate ? 'date' : types.includes('string') ? 'text' : 'number' };
  });
}
