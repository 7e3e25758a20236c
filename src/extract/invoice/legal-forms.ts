// The legal form in a firm's name, such as "Ltd" or "GmbH & Co. KG".
import { distance } from 'fastest-levenshtein';
import { lettersOf } from '../locate/words.ts';
import { entriesOf, LEGAL_FORMS, SHORT_LEGAL_FORMS } from './vocabulary.ts';

/** OCR drops and adds dots and spaces, and gives 0 for O. */
function patternOf(form: string): string {
  return form.replace(/[. o]/g, (mark) => (mark === '.' ? '\\. ?' : mark === ' ' ? '[., ]{0,2}' : '[o0]'));
}

const ANY_CASE = entriesOf(LEGAL_FORMS).map(patternOf).join('|');
const CAPITALS = entriesOf(SHORT_LEGAL_FORMS).join('|');
const FORMS = [
  new RegExp(String.raw`(?:(?<!\p{L})|(?=sdn|gmbh))(?:${ANY_CASE})(?!\p{L})\.?`, 'giu'),
  new RegExp(String.raw`(?<=\p{L}{2},? )(?:${CAPITALS})(?= ?$| ?[,(/]| [-&])`, 'gu'),
];
const LETTERS_AN_ERROR = 6;
/** Lithuania and Latvia put the form first. */
const LEADING_FORM = /^(?:UAB|SIA) /;

export function hasLegalForm(text: string): boolean {
  return LEADING_FORM.test(text) || legalFormEnd(text) !== undefined;
}

/** Where the last form ends that follows a name. */
export function legalFormEnd(text: string): number | undefined {
  const ends = FORMS.flatMap((form) => [...text.matchAll(form)].map((it) => it.index + it[0].length));
  return ends.length ? Math.max(...ends) : undefined;
}

export function withoutLegalForm(text: string): string {
  return FORMS.reduce((rest, form) => rest.replace(form, ''), text).replace(LEADING_FORM, '');
}

/** What names are compared by: their letters, without a legal form. */
export function keyOf(name: string): string {
  return lettersOf(withoutLegalForm(name), true);
}

/** By their keys. One may be longer, as with a branch's town. */
export function isSameName(a: string, b: string): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return shorter.length > 3 ? longer.includes(shorter) : shorter !== '' && longer.startsWith(shorter);
}

/** By their keys: OCR may have made one of the other. */
export function isMisreading(a: string, b: string): boolean {
  const allowed = Math.floor(Math.min(a.length, b.length) / LETTERS_AN_ERROR);
  return a !== b && Math.abs(a.length - b.length) <= allowed && distance(a, b) <= allowed;
}
