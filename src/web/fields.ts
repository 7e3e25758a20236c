// The fields and the files of a question. The page and its server both use this.
import { baseName } from '../base/format.ts';
import { isObject } from '../base/json-schema.ts';
import type { Selection } from '../media/picture.ts';
import type { TurnSteps } from './api.ts';

/** Without `:text`, such a name would lose its last word. */
const ENDS_IN_A_TYPE = /[\s:](text|string|number|integer|boolean)$|:\s*date$/i;

/** A schema as the fields that a person would write for it. `undefined` for one that names no fields. */
export function fieldsOf(schema: unknown): string | undefined {
  if (!isObject(schema) || !isObject(schema.properties)) return undefined;
  return Object.entries(schema.properties)
    .map(([name, field]) => name + (suffixOf(field) || (ENDS_IN_A_TYPE.test(name) ? ':text' : '')))
    .join(', ');
}

function suffixOf(field: unknown): string {
  if (!isObject(field)) return '';
  const rows = fieldsOf(field.items);
  if (rows) return `[${rows}]`;
  const type = field.format === 'date' ? 'date' : [field.type].flat().find((one) => one !== 'null' && one !== 'string');
  return type ? `:${type}` : '';
}

export type Kind = 'text' | 'number' | 'integer' | 'boolean' | 'date' | 'list';

export function propertiesOf(schema: unknown): Record<string, unknown> {
  return isObject(schema) && isObject(schema.properties) ? schema.properties : {};
}

export function columnsOf(schema: unknown): string[] {
  return Object.keys(propertiesOf(schema));
}

/** The schema of a list's lines. */
export function itemsOf(schema: unknown): unknown {
  return isObject(schema) ? schema.items : undefined;
}

/** The fields that are lists of lines. */
export function listsOf(schema: unknown): string[] {
  return columnsOf(schema).filter((name) => columnsOf(itemsOf(propertiesOf(schema)[name])).length);
}

/** What a field holds. The `value` decides where the schema names no type. */
export function kindOf(schema: unknown, value?: unknown): Kind {
  const { type = typeof value, format } = isObject(schema) ? schema : {};
  const types = [type].flat();
  if (Array.isArray(value) || (types.includes('array') && (value ?? null) === null)) return 'list';
  if (format === 'date') return 'date';
  return (['number', 'integer', 'boolean'] as const).find((kind) => types.includes(kind)) ?? 'text';
}

/** The files that came with a question. */
export function filesIn({ asked }: Pick<TurnSteps, 'asked'>): { name: string; view?: Selection }[] {
  return asked.flatMap((part) => {
    if ('filename' in part) return { name: baseName(part.filename), view: part.view };
    return part.textFile ? { name: baseName(part.textFile) } : [];
  });
}

export function textIn({ asked }: Pick<TurnSteps, 'asked'>): string {
  return asked.flatMap((part) => ('text' in part && !part.textFile ? part.text : [])).join('\n');
}

/** Names a turn by its files, or else by the pictures that its model opened, or else by its text. */
export function rowNameOf(turn: TurnSteps): string {
  const opened = turn.steps?.flatMap((step) => (step.type === 'receipt' ? baseName(step.receipt.name) : []));
  const attached = filesIn(turn).map(({ name }) => name);
  return [...new Set(attached.length ? attached : opened)].join(', ') || textIn(turn);
}
