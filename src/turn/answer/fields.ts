// `--fields`, the short form of a schema: `vendor, issued:date, total number, lines[description, price:number]`.
import { MurError } from '../../base/errors.ts';
import type { JsonSchema } from '../../base/json-schema.ts';

const TYPES: Record<string, JsonSchema> = {
  text: { type: ['string', 'null'] },
  string: { type: ['string', 'null'] },
  number: { type: ['number', 'null'] },
  integer: { type: ['integer', 'null'] },
  boolean: { type: ['boolean', 'null'] },
  date: { type: ['string', 'null'], format: 'date' },
};
const TYPE_NAMES = 'text, number, integer, boolean and date';
/** `date` needs its colon, since `due date` is a name. */
const TYPED = /^(.*?[^\s:])(?:[\s:]+(text|string|number|integer|boolean)|\s*:\s*(date))$/i;
/** A single word in brackets after a space is a unit, as in `weight [kg]`, and part of the name. */
const LIST = /^(?![^[]*\s\[[^,;\n，:]*\]$)([^[]+?)[\s:]*\[(.*\S.*)\]$/s;
/** Before `number`, these leave no doubt that it is the type. */
const QUANTITY =
  /(^|[\s_-])((sub)?total|sum|amount|price|cost|tip|fee|discount|balance|due|paid|net|gross|rate|count|quantity|qty|weight|age)s?$/i;
/** Before `number`, these name a reference. It is text, since it may have letters or start with a zero. */
const REFERENCE =
  /(?:^|[\s_-])(?:invoice|bill|receipt|order|account|customer|client|member(?:ship)?|serial|(?:tele)?phone|mobile|fax|reference|ref|booking|reservation|confirmation|ticket|tracking|shipment|delivery|transaction|card|policy|claim|contract|case|document|part|model|article|item|product|batch|lot|registration|licen[cs]e|plate|passport|id|identification|security|insurance|tax|vat|gst|po|che(?:ck|que)|routing|employee|patient|student|meter|flight|seat|house|version|iban|vin|isbn|ean|imei|quote|quotation|voucher|permit|certificate|parcel|company|business|contact|cell|slip|docket|statement|payment)\s+number$/i;
/** What programmers call the types. */
const OTHER_TYPE = /:\s*(float|double|decimal|money|currency|num|int|bool|str|datetime)$/i;
const MAX_DEPTH = 4;
const REMEDY = "Write them like --fields 'vendor, issued:date, total:number, lines[description, price:number]'.";

interface Field {
  written: string;
  name: string;
  type: string | Field[];
}

/** Every field may be null. */
export function schemaOfFields(list: string): JsonSchema {
  return schemaOf(fieldsIn(list));
}

/** A line for each field like `page number` or `total:float`, whose last word may not mean what the user thinks. */
export function hintsOnFields(list: string): string[] {
  const hintsOn = ({ written, name, type }: Field): string[] => {
    if (Array.isArray(type)) return type.flatMap(hintsOn);
    const [, unknown] = OTHER_TYPE.exec(written) ?? [];
    if (unknown) return [`"${written}" is read as a name, since ${unknown} is no type. The types are ${TYPE_NAMES}.`];
    if (type !== 'number' || /:\s*number$/i.test(written) || QUANTITY.test(name)) return [];
    return [
      `The field "${written}" is read as a number named "${name}". For text of that name, write "${written}:text"; for the number, "${name}:number".`,
    ];
  };
  return fieldsIn(list).flatMap(hintsOn);
}

function schemaOf(fields: Field[]): JsonSchema {
  const properties = fields.map(({ name, type }) => [
    name,
    Array.isArray(type) ? { type: ['array', 'null'], items: schemaOf(type) } : TYPES[type],
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: fields.map(({ name }) => name),
    additionalProperties: false,
  };
}

function fieldsIn(list: string): Field[] {
  const fields = new Map<string, Field>();
  for (const field of split(list).map(fieldOf)) {
    if (fields.has(field.name)) throw new MurError('usage', `The field "${field.name}" is named twice.`, REMEDY);
    fields.set(field.name, field);
  }
  if (!fields.size) throw new MurError('usage', 'No field is named.', REMEDY);
  return [...fields.values()];
}

function fieldOf(written: string): Field {
  const [, listName, columns] = LIST.exec(written) ?? [];
  if (listName && columns) return { written, name: listName, type: fieldsIn(columns) };
  const [, name = written, type, date] = (!REFERENCE.test(written) && TYPED.exec(written)) || [];
  return { written, name, type: (type ?? date ?? 'text').toLowerCase() };
}

/** At the commas outside brackets. */
function split(list: string): string[] {
  const pieces = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of list.matchAll(/[,;\n，[\]]/g)) {
    if (mark === '[') depth++;
    else if (mark === ']') depth = Math.max(0, depth - 1);
    else if (!depth) {
      pieces.push(list.slice(start, index));
      start = index + 1;
    }
    if (depth > MAX_DEPTH) throw new MurError('usage', `Lists may be ${MAX_DEPTH} deep at most.`, REMEDY);
  }
  if (depth) throw new MurError('usage', 'A list of fields lacks its closing bracket.', REMEDY);
  return [...pieces, list.slice(start)].map((piece) => piece.trim()).filter(Boolean);
}
