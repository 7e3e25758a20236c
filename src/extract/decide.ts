// The evidence of an answer: each value set against the text. It calls no model, and changes no value.
import type { JsonSchema } from '../base/json-schema.ts';
import { otherHeading } from './columns.ts';
import { describePlace, type ParsedDocument } from './document.ts';
import { doubtText } from './doubt.ts';
import { type Value, valuesIn } from './fields.ts';
import { lettersOf } from './locate/words.ts';
import type { Evidence, ValueEvidence } from './result.ts';
import { rowsOf, withinRow } from './rows.ts';
import { type Verdict, verdictOnNull, verdictsOn } from './verdicts.ts';

/** `documents` are those that have text. */
export function checkAnswer(data: unknown, schema: JsonSchema, documents: ParsedDocument[]): Evidence {
  const values = valuesIn(data, schema);
  const checkable = documents.length ? values.filter(isCheckable) : [];
  // A column repeats its values, and each is looked for once.
  const known = new Map<string, Verdict[]>();
  const lookFor = (value: Value): Verdict[] => {
    const key = JSON.stringify([value.pointer.replace(/(?<=\/)\d+(?=\/|$)/g, ''), value.value]);
    const seen =
      known.get(key) ??
      verdictsOn(value, documents)
        .map((it) => inColumn(it, value))
        .sort((a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)));
    known.set(key, seen);
    return seen;
  };
  const verdicts = new Map(checkable.map((value) => [value, lookFor(value)]));
  const rows = rowsOf(verdicts);
  return Object.fromEntries(
    values.map((value): [string, ValueEvidence] => {
      const seen = verdicts.get(value);
      if (seen) return [value.pointer, evidenceOf(withinRow(seen, rows.get(value.row ?? ''))[0])];
      const omitted = value.value === null && verdictOnNull(value, documents);
      if (omitted) return [value.pointer, evidenceOf(omitted)];
      return [value.pointer, { status: 'unchecked', ...(isCheckable(value) && { detail: 'No text could be read.' }) }];
    }),
  );
}

function inColumn(verdict: Verdict, { row, name, value }: Value): Verdict {
  const label = row && typeof value === 'number' && !verdict.doubt && otherHeading(verdict.place, name);
  return label ? { ...verdict, doubt: { kind: 'other-label', label } } : verdict;
}

export function isCheckable({ value, isChoice }: Value): boolean {
  return !isChoice && (typeof value === 'number' || (typeof value === 'string' && lettersOf(value, false) !== ''));
}

function evidenceOf(verdict: Verdict | undefined): ValueEvidence {
  if (!verdict) return { status: 'not-found' };
  const { place, doubt } = verdict;
  return { status: doubt ? 'doubtful' : 'found', ...describePlace(place), ...(doubt && { detail: doubtText(doubt) }) };
}
