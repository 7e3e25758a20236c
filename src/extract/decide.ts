// The evidence of an answer: each value set against the text. It calls no model, and changes no value.
import { type JsonSchema, pointerTo } from '../base/json-schema.ts';
import { holdsCentreOf } from '../image/geometry.ts';
import { boxOf, type DocumentPage, describePlace, type ParsedDocument } from './document.ts';
import { doubtText } from './doubt.ts';
import { type Value, valuesIn } from './fields.ts';
import { listsIn } from './list-fields.ts';
import { checkList, type Finding, listDoubtText } from './lists/index.ts';
import { lettersOf } from './locate/words.ts';
import type { Evidence, ValueEvidence } from './result.ts';
import { type Verdict, verdictOnNull, verdictsOn } from './verdicts.ts';

/** `documents` are those that have text. */
export function checkAnswer(data: unknown, schema: JsonSchema, documents: ParsedDocument[]): Evidence {
  const values = valuesIn(data, schema);
  const checkable = documents.length ? values.filter(isCheckable) : [];
  // A column repeats its values, and each is looked for once.
  const known = new Map<string, Verdict[]>();
  const lookFor = (value: Value): Verdict[] => {
    const key = JSON.stringify([value.pointer.replace(/(?<=\/)\d+(?=\/|$)/g, ''), value.value]);
    const seen = known.get(key) ?? verdictsOn(value, documents);
    known.set(key, seen);
    return seen;
  };
  const verdicts = new Map(checkable.map((value) => [value, lookFor(value)]));
  const findings = findingsOn(data, schema, documents);
  const entries = values.map((value): [string, ValueEvidence] => {
    const [seen, finding] = [verdicts.get(value), findings.get(value.pointer)];
    findings.delete(value.pointer);
    if (seen) return [value.pointer, finding ? evidenceInRow(value, seen, finding) : evidenceOf(seen[0])];
    if (finding?.doubt && value.value === null) return [value.pointer, evidenceAt(finding)];
    const omitted = value.value === null && verdictOnNull(value, documents);
    if (omitted) return [value.pointer, evidenceOf(omitted)];
    return [value.pointer, { status: 'unchecked', ...(isCheckable(value) && { detail: 'No text could be read.' }) }];
  });
  // What is left speaks of whole lists.
  return Object.fromEntries([...entries, ...[...findings].map(([pointer, it]) => [pointer, evidenceAt(it)])]);
}

/** By the pointers of the lists and of their values. */
function findingsOn(
  data: unknown,
  schema: JsonSchema,
  documents: ParsedDocument[],
): Map<string, Finding<DocumentPage>> {
  const findings = new Map<string, Finding<DocumentPage>>();
  const pages = documents.flatMap((document) => document.pages);
  for (const { pointer, items, fields } of listsIn(data, schema)) {
    // A list within a list's item has only some of the rows.
    const isNested = /\/\d+\//.test(pointer);
    const { values, list } = checkList(items, pages, fields);
    if (list && !isNested) findings.set(pointer, list);
    for (const [i, row] of values.entries()) {
      for (const [key, finding] of row) findings.set(pointerTo(`${pointer}/${i}`, key), finding);
    }
  }
  return findings;
}

function evidenceInRow({ value }: Value, verdicts: Verdict[], finding: Finding<DocumentPage>): ValueEvidence {
  const { page, box, doubt, isSignedByColumn } = finding;
  if (doubt) return verdicts.length ? evidenceAt(finding) : { status: 'not-found' };
  const own = verdicts.find(({ place }) => place.page === page && holdsCentreOf(box, boxOf(place)));
  if (own) return evidenceOf(isSignedByColumn && own.doubt?.kind === 'other-sign' ? { place: own.place } : own);
  // The lines of a wrapped cell have other cells between them.
  return /\p{L}{3}/u.test(String(value)) ? evidenceAt(finding) : evidenceOf(verdicts[0]);
}

function evidenceAt({ page: { image, page, at }, box, text, doubt }: Finding<DocumentPage>): ValueEvidence {
  const place = { image, page, ...(at !== undefined && { at }), box, text };
  return doubt ? { status: 'doubtful', ...place, detail: listDoubtText(doubt) } : { status: 'found', ...place };
}

export function isCheckable({ value, isChoice }: Value): boolean {
  return !isChoice && (typeof value === 'number' || (typeof value === 'string' && lettersOf(value, false) !== ''));
}

function evidenceOf(verdict: Verdict | undefined): ValueEvidence {
  if (!verdict) return { status: 'not-found' };
  const { place, doubt } = verdict;
  return { status: doubt ? 'doubtful' : 'found', ...describePlace(place), ...(doubt && { detail: doubtText(doubt) }) };
}
