// What a watch asks, and which answers it tells of.
import type { TimelineEvent } from '../agent/timeline-item.ts';
import type { WatchEntry } from '../agent/watch-entry.ts';
import { MurError } from '../base/errors.ts';
import { isObject, type JsonSchema, pointerTo } from '../base/json-schema.ts';
import { schemaOfFields } from '../turn/answer/fields.ts';
import type { QuestionOptions } from '../turn/question.ts';

export function optionsOf({ fields, evidence, date_order }: WatchEntry): QuestionOptions & { schema?: JsonSchema } {
  return { schema: fields ? schemaOfFields(fields) : undefined, evidence, dateOrder: date_order };
}

/** Whether an event meets the entry's `when`. One that could not be judged does. Throws for a field that is not asked. */
export function conditionOf(entry: WatchEntry): (event: TimelineEvent) => boolean {
  if (!entry.when) return () => true;
  const [field = '', wanted] = entry.when.split(/=(.*)/s).map((part) => part.trim());
  const properties = optionsOf(entry).schema?.properties;
  const names = Object.keys(isObject(properties) ? properties : {});
  if (!names.includes(field)) {
    const remedy = names.length ? `The fields are: ${names.join(', ')}.` : `Add: --fields '${field}:boolean'`;
    throw new MurError('usage', `--when names "${field}", which is not one of the watch's fields.`, remedy);
  }
  return ({ data, error, unsure, evidence }) => {
    if (error || unsure || evidence?.[pointerTo('', field)]?.unsure || !isObject(data)) return true;
    const values = [data[field]].flat();
    return values.some((value) => (wanted === undefined ? isFilled(value) : isSame(value, wanted)));
  };
}

function isFilled(value: unknown): boolean {
  return Boolean(typeof value === 'string' ? value.trim() : value);
}

function isSame(value: unknown, wanted: string): boolean {
  if (typeof value === 'number') return wanted !== '' && value === Number(wanted);
  if (typeof value === 'boolean') return (value ? /^(true|yes)$/i : /^(false|no)$/i).test(wanted);
  return (
    String(value ?? '')
      .trim()
      .toLowerCase() === wanted.toLowerCase()
  );
}
