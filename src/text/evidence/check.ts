// Traces each value of an answer to its print. It calls no model, and changes no value.
import type { JsonSchema } from '../../base/json-schema.ts';
import { type Value, valuesIn } from './fields.ts';
import { describePlace, type PrintedDocument } from './print.ts';
import type { Evidence, ValueEvidence } from './result.ts';
import { rowPlaces, withinRow } from './rows.ts';
import { type Sighting, sightingsOf } from './sightings.ts';
import { lettersOf } from './words.ts';

/** `documents` are those that have print. */
export function checkAnswer(data: unknown, schema: JsonSchema, documents: PrintedDocument[]): Evidence {
  const values = valuesIn(data, schema);
  const checkable = documents.length ? values.filter(isCheckable) : [];
  const sightings = new Map(checkable.map((value) => [value, sightingsOf(value, documents)]));
  const rows = rowPlaces(sightings);
  return Object.fromEntries(
    values.map((value): [string, ValueEvidence] => {
      const seen = sightings.get(value);
      if (seen) return [value.pointer, evidenceOf(withinRow(seen, rows.get(value.row ?? '')))];
      return [value.pointer, { status: 'unchecked', ...(isCheckable(value) && { detail: 'No print could be read.' }) }];
    }),
  );
}

export function isCheckable({ value, isChoice }: Value): boolean {
  return !isChoice && (typeof value === 'number' || (typeof value === 'string' && lettersOf(value, false) !== ''));
}

function evidenceOf([best]: Sighting[]): ValueEvidence {
  if (!best) return { status: 'not-found' };
  const { place, doubt } = best;
  return { status: doubt ? 'doubtful' : 'found', ...describePlace(place), ...(doubt && { detail: doubt }) };
}
