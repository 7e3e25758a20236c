// Traces each value of an answer to its print. It calls no model, and changes no value.
import type { JsonSchema } from '../base/json-schema.ts';
import { describePlace, type ParsedDocument } from './document.ts';
import { doubtText } from './doubt.ts';
import { type Value, valuesIn } from './fields.ts';
import { type Match, matchesOf } from './matches.ts';
import type { Evidence, ValueEvidence } from './result.ts';
import { rowsOf, withinRow } from './rows.ts';
import { lettersOf } from './words.ts';

/** `documents` are those that have print. */
export function checkAnswer(data: unknown, schema: JsonSchema, documents: ParsedDocument[]): Evidence {
  const values = valuesIn(data, schema);
  const checkable = documents.length ? values.filter(isCheckable) : [];
  // A column repeats its values, and each is looked for once.
  const known = new Map<string, Match[]>();
  const lookFor = (value: Value): Match[] => {
    const key = JSON.stringify([value.pointer.replace(/(?<=\/)\d+(?=\/|$)/g, ''), value.value]);
    const seen = known.get(key) ?? matchesOf(value, documents);
    known.set(key, seen);
    return seen;
  };
  const matches = new Map(checkable.map((value) => [value, lookFor(value)]));
  const rows = rowsOf(matches);
  return Object.fromEntries(
    values.map((value): [string, ValueEvidence] => {
      const seen = matches.get(value);
      if (seen) return [value.pointer, evidenceOf(withinRow(seen, rows.get(value.row ?? '')))];
      return [value.pointer, { status: 'unchecked', ...(isCheckable(value) && { detail: 'No print could be read.' }) }];
    }),
  );
}

export function isCheckable({ value, isChoice }: Value): boolean {
  return !isChoice && (typeof value === 'number' || (typeof value === 'string' && lettersOf(value, false) !== ''));
}

function evidenceOf([best]: Match[]): ValueEvidence {
  if (!best) return { status: 'not-found' };
  const { place, doubt } = best;
  return { status: doubt ? 'doubtful' : 'found', ...describePlace(place), ...(doubt && { detail: doubtText(doubt) }) };
}
