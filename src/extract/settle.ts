// Fields for a small model, which misreads small text. The text proposes each value, and the model gives a second opinion.
import { distance } from 'fastest-levenshtein';
import { isObject, type JsonSchema } from '../base/json-schema.ts';
import { asDate } from './dates.ts';
import { type ParsedDocument, textAt } from './document.ts';
import type { Doubt } from './doubt.ts';
import { branchesOf, type Field, fieldOf } from './fields.ts';
import { isSameName, keyOf } from './invoice/legal-forms.ts';
import { settleSeller } from './invoice/seller-opinion.ts';
import { textSubject } from './invoice/subjects.ts';
import { wordsOf } from './labels.ts';
import { asNumber, numberOf } from './numbers.ts';
import type { Candidate, Opinion, Proposal, Settled } from './proposal.ts';
import { kindOf, propose } from './propose.ts';

/** A field that the text can answer without a model. */
export interface Proposed extends Proposal {
  field: Field;
}

/** A schema with any other keyword might refuse what the text has. */
const PLAIN_KEYWORDS = ['type', 'format', 'title', 'description', 'anyOf'];
/** The model's confidence below which it is guessing, and below which it does not dispute what the text is sure of. */
const LEAST_CONFIDENCE = { toCount: 0.4, toDispute: 0.65 };

/** These doubts are not about which figure is meant, so the model cannot clear them by reading it too. */
const ABOUT_MEANING: Doubt['kind'][] = ['zero-total', 'maybe-payment'];

/** Even a guess breaks a tie, for a candidate with these odds against the likeliest. */
const CLOSE_ODDS = 0.15;

/** By their keys. `isUnread`: some text could not be read, so a value that `documents` lack may still be printed. */
export function proposedFields(
  schema: JsonSchema,
  documents: ParsedDocument[],
  isUnread = false,
): Map<string, Proposed> {
  const proposed = new Map<string, Proposed>();
  const [document, other] = documents;
  // Of several documents, only the question tells which is meant.
  if (!document || other || !isObject(schema.properties)) return proposed;
  for (const [key, property] of Object.entries(schema.properties)) {
    const schemas = branchesOf(property, schema);
    const isPlain = schemas.every(
      (it) => (it.format ?? 'date') === 'date' && Object.keys(it).every((word) => PLAIN_KEYWORDS.includes(word)),
    );
    if (!isPlain) continue;
    const field = fieldOf(wordsOf(key), schemas);
    const proposal = propose(field, kindOf(field), document);
    const [best] = proposal.candidates;
    if (!(best || proposal.isAbsent) || !takes(field, best ? written(best, field) : null)) continue;
    const unread: Doubt | undefined = isUnread && !best ? { kind: 'unread' } : undefined;
    proposed.set(key, { ...proposal, field, doubt: proposal.doubt ?? unread });
  }
  return proposed;
}

/** Where the model agrees, a doubt is cleared. Where it reads another printed value, the doubt names both. */
export function settle(proposed: Proposed, opinion?: Opinion): Settled {
  const { field, candidates, doubt } = proposed;
  const [best] = candidates;
  if (!best) return { value: null, doubt };
  if (isSeller(proposed)) return settleSeller(proposed, best, opinion);
  const value = written(best, field);
  const { value: said, confidence = 1 } = opinion ?? {};
  const read = candidateFor(said, candidates);
  if (!read || !takes(field, written(read, field))) return { value, doubt };
  const isGuess = confidence < LEAST_CONFIDENCE.toCount;
  if (isGuess && (isRead(best, said) || read.odds < CLOSE_ODDS)) return { value, doubt };
  if (isRead(best, said)) {
    // The model may have seen that a text goes on in the next line.
    const whole = doubt && String(read.value).length > String(value).length ? written(read, field) : value;
    return { value: whole, doubt: doubt && ABOUT_MEANING.includes(doubt.kind) ? doubt : undefined };
  }
  if (!doubt && confidence < LEAST_CONFIDENCE.toDispute) return { value };
  const disputed: Doubt = { kind: 'disputed', said: textAt(read.place), text: textAt(best.place) };
  return { value: doubt ? written(read, field) : value, doubt: disputed };
}

export function isSeller(proposed?: Proposed): boolean {
  return proposed !== undefined && textSubject(proposed.field) === 'seller';
}

function candidateFor(said: unknown, candidates: Candidate[]): Candidate | undefined {
  const read = candidates.filter((it) => isRead(it, said));
  return read.find(({ value }) => keyOf(String(value)) === keyOf(String(said))) ?? read[0];
}

function isRead({ value }: Candidate, said: unknown): boolean {
  if (typeof said !== 'string' && typeof said !== 'number') return false;
  if (typeof value === 'number') {
    const number = asNumber(said);
    return number !== undefined && Math.abs(numberOf(number)) === Math.abs(value);
  }
  const date = asDate(String(said));
  if (date) return Object.values(date.readings).includes(value);
  const [own, other] = [keyOf(value), keyOf(String(said))];
  return isSameName(own, other) || (own.length > 4 && distance(own, other) < 2);
}

/** As the field's type asks: a text field gets a date or a number as it is printed. */
function written({ value, place }: Candidate, field: Field): string | number {
  const printed = textAt(place);
  if (typeof value === 'string')
    return kindOf(field) === 'date' && !field.isDate && !/^\d+$/.test(printed) ? printed : value;
  const isExact = !field.types.includes('string') && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return isExact ? value : (value < 0 ? '-' : '') + printed;
}

export function takes({ types }: Field, value: unknown): boolean {
  const type = value === null ? 'null' : typeof value;
  return types.includes(type) || (Number.isInteger(value) && types.includes('integer'));
}
