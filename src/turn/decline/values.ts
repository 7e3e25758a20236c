// Takes the values that the built-in model is unsure of out of an answer with fields.
import { isObject, type JsonSchema, pointerTo } from '../../base/json-schema.ts';
import { branchesOf } from '../../extract/fields.ts';
import { wordsOf } from '../../extract/labels.ts';
import type { Evidence } from '../../extract/result.ts';
import { LEAST_CONFIDENCE } from './confidence.ts';
import { intentOf } from './intent.ts';
import { CANNOT_TELL } from './reasons.ts';

export interface Sifted {
  data: unknown;
  evidence: Evidence;
  /** The pointers of the values that were taken out. */
  unsure: string[];
}

/** An unsure value becomes null, or is left out where the schema allows only that. Its evidence keeps the guess. */
export function withoutUnsure(
  answer: { data: unknown; evidence: Evidence },
  root: JsonSchema,
  confidence: Record<string, number>,
): Sifted {
  const evidence = new Map(Object.entries(answer.evidence));
  const unsure: string[] = [];

  function sift(value: unknown, schemas: JsonSchema[], pointer: string, name: string): unknown {
    if (isObject(value)) {
      const entries = Object.entries(value).flatMap(([key, child]) => {
        const inner = schemas.flatMap(({ properties }) =>
          isObject(properties) ? branchesOf(properties[key], root) : [],
        );
        const sifted = sift(child, inner, pointerTo(pointer, key), key);
        const isRequired = schemas.some(({ required }) => [required].flat().includes(key));
        return sifted === null && child !== null && !isRequired && !takesNull(inner) ? [] : [[key, sifted]];
      });
      return Object.fromEntries(entries);
    }
    const rating = confidence[pointer];
    if (value === null || (rating === undefined && !isBeyond(name, schemas))) return value;
    const within = [...evidence.keys()].filter((it) => it === pointer || it.startsWith(`${pointer}/`));
    const isPrinted = within.length > 0 && within.every((it) => evidence.get(it)?.box) && !isCount(value);
    if ((rating ?? 1) >= LEAST_CONFIDENCE[isPrinted ? 'printed' : 'first'] && (isPrinted || !isBeyond(name, schemas)))
      return value;

    for (const it of within) evidence.delete(it);
    evidence.set(pointer, { status: 'unchecked', unsure: true, guess: value, detail: CANNOT_TELL });
    unsure.push(pointer);
    return null;
  }

  const data = sift(answer.data, branchesOf(root, root), '', '');
  return { data, evidence: Object.fromEntries(evidence), unsure };
}

/** A small whole number is somewhere on most pages, so to find it proves nothing. */
function isCount(value: unknown): boolean {
  return /^\d$/.test(String(value));
}

/** Whether the field asks for advice or for a sound, as `safe to drive` does. */
function isBeyond(name: string, schemas: JsonSchema[]): boolean {
  const questions = [`Is it ${wordsOf(name)}?`, ...schemas.map(({ description }) => String(description ?? ''))];
  return questions.some((question) => ['advice', 'sound'].includes(intentOf(question)));
}

function takesNull(schemas: JsonSchema[]): boolean {
  return schemas.some((schema) => [schema.type].flat().includes('null') || [schema.enum].flat().includes(null));
}
