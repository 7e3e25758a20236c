// A turn that asks for fields, as the page's table and its download both see it. It runs in the browser too.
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

export function columnsOf(schema: unknown): string[] {
  return isObject(schema) && isObject(schema.properties) ? Object.keys(schema.properties) : [];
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

/** Its files, or else the pictures that its model opened, or else its words. */
export function rowNameOf(turn: TurnSteps): string {
  const opened = turn.steps?.flatMap((step) => (step.type === 'receipt' ? baseName(step.receipt.name) : []));
  const attached = filesIn(turn).map(({ name }) => name);
  return [...new Set(attached.length ? attached : opened)].join(', ') || textIn(turn);
}
