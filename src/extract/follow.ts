// A small model misreads print and invents what is not there. So its values follow the print, where that has them.
import { isObject, type JsonSchema, pointerTo } from '../base/json-schema.ts';
import { isCheckable } from './check.ts';
import { asDate, daysOf } from './dates.ts';
import { type LocatedDate, type LocatedNumber, type ParsedDocument, type TextLocation, textAt } from './document.ts';
import type { Doubt } from './doubt.ts';
import { branchesOf, type Field, fieldOf, type Value, valuesIn } from './fields.ts';
import { labelledDates, labelledNumbers, labelledTexts, meaningOfField } from './labelled.ts';
import { matchesOf } from './matches.ts';
import { dateMeaning, textMeaning, wordsOf } from './meanings.ts';
import { asNumber, numberOf } from './numbers.ts';
import { rankSellers, type Seller } from './seller.ts';
import { rankTotals } from './totals.ts';
import { lettersOf } from './words.ts';

/** A field's value by the print alone. */
export interface Settled {
  value: string | number | null;
  /** Why a person should look at it all the same. */
  doubt?: Doubt;
  /** What else in the print it could be. */
  others?: string[];
}

/** A seller that scores less, or leads another by less, may be some other line of the letterhead. */
const SURE_SELLER = { score: 3.5, lead: 0.9 };
const MAX_REFERENCE_WORDS = 3;
/** A schema with any other keyword might refuse what the print has. */
const PLAIN_KEYWORDS = ['type', 'format', 'title', 'description', 'anyOf'];

/** The fields of a record that the print settles without a model. */
export function settledFields(schema: JsonSchema, documents: ParsedDocument[]): Map<string, Settled> {
  const settled = new Map<string, Settled>();
  const [document, other] = documents;
  // Of several documents, only the question tells which is meant.
  if (!document || other || !isObject(schema.properties)) return settled;
  for (const [key, property] of Object.entries(schema.properties)) {
    const schemas = branchesOf(property, schema);
    const isPlain = schemas.every(
      (it) => (it.format ?? 'date') === 'date' && Object.keys(it).every((word) => PLAIN_KEYWORDS.includes(word)),
    );
    const field = fieldOf(wordsOf(key), schemas);
    const result = isPlain ? settle(field, document) : undefined;
    if (result && takes(field, result.value)) settled.set(key, result);
  }
  return settled;
}

function settle(field: Field, document: ParsedDocument): Settled | undefined {
  const { name, types, isDate } = field;
  const isBill = rankTotals(document, '').length > 0;
  const isText = types.includes('string');
  if (isDate || (isText && isDateName(name))) {
    const [date] = labelledDates(document, name);
    if (!date) return isBill && dateMeaning(name) ? { value: null } : undefined;
    return { value: dateValue(date, field, document), doubt: date.isBare ? { kind: 'bare-date' } : undefined };
  }
  if (meaningOfField(name) || !isText) {
    const numbers = labelledNumbers(document, name);
    const rivals =
      meaningOfField(name) === 'total' ? numbers : numbers.filter((it) => !it.isInTable || it === numbers[0]);
    const printed = likeliest(rivals, (number) => numberValue(number, field));
    if (printed) return { ...printed, doubt: printed.doubt ?? contradiction(numbers[0], name, document) };
    // A ticket may print its price without a label, but nothing prints a tip so.
    const isAbsent = isBill ? meaningOfField(name) : !isText && meaningOfField(name) === 'tip';
    return isAbsent ? { value: null } : undefined;
  }
  if (textMeaning(name) !== 'seller') return likeliest(labelledTexts(document, name).slice(0, 1), textAt);
  const isName = (place: TextLocation): boolean => /\p{L}{2}/u.test(textAt(place));
  return isBill ? seller(document) : likeliest(labelledTexts(document, name).filter(isName).slice(0, 1), textAt);
}

/** An amount that the bill's other amounts speak against was probably misread. */
function contradiction(number: LocatedNumber | undefined, name: string, document: ParsedDocument): Doubt | undefined {
  const sizeOf = (meaning: string): number => Math.abs(labelledNumbers(document, meaning).map(numberOf)[0] ?? 0);
  const [meaning, size] = [meaningOfField(name), number ? Math.abs(numberOf(number)) : 0];
  if (meaning === 'total' && !size) return { kind: 'zero-total' };
  if (meaning === 'total' && size + sizeOf('discount') + 1 < sizeOf('subtotal')) return { kind: 'below-subtotal' };
  const isPart = meaning === 'tip' || meaning === 'tax';
  return isPart && sizeOf('total') && size >= sizeOf('total') ? { kind: 'not-below-total' } : undefined;
}

function isDateName(name: string): boolean {
  return (
    /\bdate\b|datum|^(issued|dated|due|day|when|fecha|data|tarikh)( on)?$/.test(name) && dateMeaning(name) !== undefined
  );
}

function likeliest<It extends TextLocation>(places: It[], read: (place: It) => string | number): Settled | undefined {
  const [first, ...rest] = places;
  if (!first) return undefined;
  const others = rest.filter((other) => read(other) !== read(first));
  const doubt = others[0] && mightBe(textAt(others[0]));
  return { value: read(first), doubt, others: others.map((other) => String(read(other))) };
}

function mightBe(text: string): Doubt {
  return { kind: 'rival', text };
}

/** Clears the doubt if the model agrees, and raises one if the model read another of the candidates. */
export function doubtAfter({ value, doubt, others = [] }: Settled, opinion: unknown): Doubt | undefined {
  const isRead = (text: unknown): boolean => lettersOf(String(text), true) === lettersOf(String(opinion), true);
  if (isRead(value)) return undefined;
  const other = others.find(isRead);
  return other ? mightBe(other) : doubt;
}

function seller(document: ParsedDocument): Settled | undefined {
  const [best, ...rest] = rankSellers(document);
  if (!best || best.score <= 0) return undefined;
  const value = mended(best);
  const isRival = (other: Seller): boolean =>
    other.score > best.score - SURE_SELLER.lead &&
    other.hasLegalForm >= best.hasLegalForm &&
    !wordsOf(value).startsWith(wordsOf(textAt(other)));
  const rival = rest.find(isRival);
  const weak: Doubt | undefined = best.score < SURE_SELLER.score ? { kind: 'weak-seller' } : undefined;
  const others = rest.filter(({ hasLegalForm, score }) => hasLegalForm >= best.hasLegalForm && score > 0).map(textAt);
  return { value, doubt: rival ? mightBe(textAt(rival)) : weak, others };
}

/** A name as printed, but for the look-alikes that a reader puts into a word. */
function mended(place: TextLocation): string {
  const text = textAt(place);
  if (!place.page.fromPixels) return text;
  return text
    .replace(/(?<=\p{Ll})I(?=\p{Ll})/gu, 'l')
    .replace(/(?<=\p{Lu})0(?=\p{Lu})/gu, 'O')
    .replace(/(?<=\p{Lu})[l1](?=\p{Lu})|(?<=\p{Lu}{2})[[\]|l](?!\p{Ll})/gu, 'I');
}

function dateValue(date: LocatedDate, { isDate }: Field, { dateOrder }: ParsedDocument): string {
  return (isDate || date.isBare ? daysOf(date, dateOrder)[0] : undefined) ?? textAt(date);
}

function numberValue(number: LocatedNumber, { types, name }: Field): string | number {
  const isNegative = number.isNegative && meaningOfField(name) !== 'discount';
  const value = numberOf({ ...number, isNegative });
  const isExact = !types.includes('string') && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return isExact ? value : (isNegative ? '-' : '') + textAt(number);
}

function takes({ types }: Field, value: unknown): boolean {
  const type = value === null ? 'null' : typeof value;
  return types.includes(type) || (Number.isInteger(value) && types.includes('integer'));
}

/** The model's values, with a name in its printed spelling, and null for a figure that the print does not bear out. */
export function followText(data: unknown, schema: JsonSchema, documents: ParsedDocument[]): unknown {
  const values = valuesIn(data, schema).filter(isCheckable);
  const changes = new Map(values.map((it) => [it.pointer, followed(it, documents)] as const));
  const rewrite = (value: unknown, pointer: string): unknown => {
    if (Array.isArray(value)) return value.map((item, i) => rewrite(item, `${pointer}/${i}`));
    if (!isObject(value)) return changes.has(pointer) ? changes.get(pointer) : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, rewrite(child, pointerTo(pointer, key))]),
    );
  };
  return rewrite(data, '');
}

function followed(field: Value, documents: ParsedDocument[]): unknown {
  const text = String(field.value);
  const [best] = matchesOf(field, documents);
  const isFigure = (asDate(text) ?? asNumber(text)) !== undefined;
  // A single word may be one that was seen, such as a colour, and stays as it was said.
  if (best && best.is !== 'other' && !isFigure && (/[\s\d]/.test(text) || textMeaning(field.name)))
    return mended(best.place);
  const isReference = /\d\d/.test(text) && text.split(' ').length <= MAX_REFERENCE_WORDS;
  const isCount = /^\d\d?$/.test(text) && !(meaningOfField(field.name) && documents.length);
  const mustBePrinted = (isFigure || isReference) && !isCount;
  return mustBePrinted && (!best || best.is) && takes(field, null) ? null : field.value;
}
