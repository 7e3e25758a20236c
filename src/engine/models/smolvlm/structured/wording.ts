// How a field is put to the model, and how its sentence is read back.
import type { JsonSchema } from '../../../../base/json-schema.ts';

/** In lower case only: "No Frills" is a name. */
const DENIAL = /^(?:not?|none|unknown|unclear|unspecified|missing|absent|illegible|[nN]\/[aA])\b/;
const OPEN_ENDED =
  /\b(?:descri(?:be|ption)|caption|summary|summari[sz]e|alt(?: text)?|tags|keywords|comments?|explanation|reason(?:ing)?)\b/i;

/** A place in the answer: the property names that lead to it, and its schema. */
export interface Field {
  path: string[];
  schema: JsonSchema;
}

/** `['seller', 'zipCode']` is "seller zip code". */
export function nameOf({ path }: Field): string {
  const words = path
    .join(' ')
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[_\s]+/g, ' ');
  return words.trim() || 'answer';
}

export function questionFor(field: Field): string {
  const { description, enum: choices } = field.schema;
  const options = Array.isArray(choices) ? ` Choose from: ${choices.filter((c) => c !== null).join(', ')}.` : '';
  if (isQuestion(description)) return `${description}${options}`;
  const hint = typeof description === 'string' ? ` (${description})` : '';
  return `What is the ${nameOf(field)}${hint}?${options}`;
}

export function yesNoQuestionFor(field: Field): string {
  const { description } = field.schema;
  if (isQuestion(description)) return description;
  return `Is this true of the picture: ${typeof description === 'string' ? description : nameOf(field)}?`;
}

export function listQuestionFor(field: Field): string {
  const { description } = field.schema;
  const subject = field.path.length > 0 ? `What are the ${nameOf(field)}?` : '';
  return `${isQuestion(description) ? description : subject} List them, separated by commas.`.trim();
}

/** For "number of cars", and for an integer called "cars": these are counted rather than read. */
export function countingQuestionFor(field: Field, isInteger: boolean): string | undefined {
  const name = nameOf(field);
  const things = /^number of (.+)/i.exec(name)?.[1] ?? (isInteger && /[^su]s$/.test(name) ? name : undefined);
  if (!things) return undefined;
  const { description } = field.schema;
  return isQuestion(description) ? description : `How many ${things} are there?`;
}

/** Whether a field asks for the model's own words, as `caption` does, so that no one value is the right one. */
export function isOpenEnded(field: Field): boolean {
  return OPEN_ENDED.test(`${nameOf(field)} ${field.schema.description ?? ''}`);
}

/** The distinct items of "a, b, and c" or of a list with a line each. */
export function listItems(text: string): string[] {
  const pieces = text.split(/\n|[,;]\s/).map((piece) => bareValue(piece.replace(/^\s*(?:[-*•]|\d+[.)]|and)\s/, '')));
  return [...new Set(pieces)].filter((item) => item !== '');
}

/** The value in the rest of a sentence such as `The vendor is "Maple Cafe".` */
export function bareValue(rest: string): string {
  return rest
    .replace(/^[:\s]+|\.$/g, '')
    .replace(/^["“]([^"“”]*?)\.?["”]$/, '$1')
    .replace(/^(?:an?|the) /, '');
}

/** Whether the model says that there is no such value. */
export function isDenial(value: string): boolean {
  return value === '' || DENIAL.test(value);
}

function isQuestion(description: unknown): description is string {
  return typeof description === 'string' && description.trimEnd().endsWith('?');
}
