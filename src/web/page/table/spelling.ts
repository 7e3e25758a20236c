// How a value is shown, and how what the user types becomes a value.
import { count } from '../../../base/format.ts';
import { readingsOf } from '../../../base/notations.ts';
import { asDate, daysOf } from '../../../extract/dates.ts';
import type { DateOrder } from '../../../extract/result.ts';
import type { Kind } from '../../fields.ts';
import type { Value } from '../../table/values.ts';

const CENTS = 2;
/** A sign and a figure, perhaps with a currency's symbol before or after. */
const AMOUNT = /^\p{Sc}?\s*([-−+]?)\s*\p{Sc}?\s*([.,]?\d(?:[\d.,'’\s]*\d)?)\s*\p{Sc}?$/u;
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

export type Spell = (value: Value) => string;

/** A column of amounts has cents throughout if one of its `values` has a fraction, or is written with cents. */
export function spellingOf(values: Value[]): Spell {
  const columnOf = ({ path }: Value): string => JSON.stringify(path.filter((step) => typeof step === 'string'));
  const withCents = new Set(values.filter(hasCents).map(columnOf));
  return (it) => {
    const { value, kind } = it;
    if (kind === 'list') return count(Array.isArray(value) ? value.length : 0, 'line');
    return typeof value === 'number' && withCents.has(columnOf(it)) ? padded(value) : String(value ?? '');
  };
}

function hasCents({ kind, value, text = '' }: Value): boolean {
  if (kind !== 'number' || typeof value !== 'number') return false;
  const figures = text.match(/\d[\d.,'’]*[.,]00(?![.,]?\d)/g) ?? [];
  return !Number.isInteger(value) || figures.some((figure) => readingsOf(figure).includes(String(Math.abs(value))));
}

/** Adds zeros, and never rounds. */
function padded(amount: number): string {
  const fixed = amount.toFixed(CENTS);
  return Number(fixed) === amount ? fixed : String(amount);
}

/** Without the error that adding doubles leaves in the last digits. */
export function sumOf(values: Value[]): number {
  const sum = values.reduce((total, { value }) => total + (typeof value === 'number' ? value : 0), 0);
  return Number(sum.toFixed(8));
}

/** Nothing typed is null. Throws, with words for the user, on what is no value of that kind or could be two. */
export function parseTyped(typed: string, kind: Kind, dateOrder?: DateOrder): unknown {
  const text = typed.trim();
  if (!text) return null;
  if (kind === 'number' || kind === 'integer') return numberIn(text, kind);
  if (kind === 'date') return dateIn(text, dateOrder);
  if (kind !== 'boolean') return text;
  return BOOLEANS.get(text.toLowerCase()) ?? refuse('Write yes or no.');
}

function numberIn(text: string, kind: Kind): number | string {
  const [, sign = '', figure] = AMOUNT.exec(text) ?? [];
  const all = figure ? readingsOf(figure.replace(/^[.,]/, '0$&')) : [];
  const [reading, ...others] = new Set(all.filter((it) => kind === 'number' || !it.includes('.')));
  if (reading === undefined) refuse(kind === 'number' ? 'Write a number, such as 12.50.' : 'Write a whole number.');
  if (others.length) {
    const unambiguous = [reading, ...others].map((it) => (it.includes('.') ? it.padEnd(it.indexOf('.') + 5, '0') : it));
    refuse(`${text} can be read in two ways. Write ${unambiguous.join(' or ')}.`);
  }
  const signed = /[-−]/.test(sign) && Number(reading) ? `-${reading}` : reading;
  // A number that a double would round stays the string of its digits, as in an answer.
  return String(Number(signed)) === signed ? Number(signed) : signed;
}

function dateIn(text: string, order?: DateOrder): string {
  const date = asDate(text);
  const [day, other] = date ? daysOf(date, order) : [];
  if (day === undefined) refuse('Write a date, such as 2024-03-31.');
  if (other) refuse(`${text} can be read in two ways. Write ${day} or ${other}.`);
  return day;
}

function refuse(why: string): never {
  throw new Error(why);
}
