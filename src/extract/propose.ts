// The places that may hold a field's value, by the text alone. Bills have a proposer of their own; any other field is
// looked for under its own words.
import {
  type DocumentPage,
  dayOf,
  isStruck,
  type LocatedNumber,
  type ParsedDocument,
  phraseSpans,
  placeOn,
  sharesColumn,
  type TextLocation,
  textAt,
} from './document.ts';
import type { Field } from './fields.ts';
import { isBill } from './invoice/fitted.ts';
import { proposeAmount, proposeDueDate, proposeIssueDate, proposeSeller } from './invoice/index.ts';
import { amountMeaning, textMeaning } from './invoice/meanings.ts';
import { amountSubject, dateSubject, isDateField, RATE, textSubject } from './invoice/subjects.ts';
import { hasWordsOf, wordsOf } from './labels.ts';
import { numberOf } from './numbers.ts';
import { labelledCandidates, type Proposal } from './proposal.ts';

export type ValueKind = 'date' | 'number' | 'text';

/** After a label, and no part of its value. */
const NUMBER_SIGN = /^(?:\s*(?:(?:no|nr|num|number|id)\b\.?|n[°º]|[#:.]))*\s*/i;
/** Digits, perhaps after a few capitals. */
const CODE = /^(\p{Lu}{1,3} )?\S*\d/u;
const MAX_LABEL_WORDS = 4;

export function kindOf(field: Field): ValueKind {
  if (isDateField(field)) return 'date';
  const isText = field.types.includes('string') || !field.types.length;
  return !isText || (amountSubject(field) && !textSubject(field)) ? 'number' : 'text';
}

export function propose(field: Field, kind: ValueKind, document: ParsedDocument): Proposal {
  if (kind === 'date') return proposeDate(field, document);
  return kind === 'number' ? proposeNumber(field, document) : proposeText(field, document);
}

/** Whether a field's description ends in the label's words, as "The amount after Kodi" does. */
function isDescribed(label: string, { description }: Field): boolean {
  return label.length > 2 && ` ${description}`.endsWith(` ${label}`) && !amountMeaning(label);
}

function proposeNumber(field: Field, document: ParsedDocument): Proposal {
  const { name } = field;
  const subject = amountSubject(field);
  const [isRate, thing] = [RATE.test(name), name.replace(RATE, '').trim()];
  const isNamed = (words: string): boolean =>
    hasWordsOf(thing, words) ||
    (isRate && amountMeaning(thing) !== undefined && amountMeaning(words) === amountMeaning(thing));
  const isOwn = ({ kind, label: { words } }: LocatedNumber): boolean =>
    kind !== 'part' && (kind === 'percent') === isRate && ((!subject && isNamed(words)) || isDescribed(words, field));
  const isRemote = ({ label, sharesLabel }: LocatedNumber): number => Number(sharesLabel || label.isAbove);
  const own = document.numbers.filter((it) => isOwn(it) && !isStruck(it)).sort((a, b) => isRemote(a) - isRemote(b));
  if (subject && !own.length) return proposeAmount(field, subject, document);
  const rival = own.find((it) => !it.sharesLabel && own[0] && numberOf(it) !== numberOf(own[0]));
  return { candidates: labelledCandidates(own, numberOf), doubt: rival && { kind: 'rival', text: textAt(rival) } };
}

function proposeDate(field: Field, document: ParsedDocument): Proposal {
  const thing = field.name
    .replace(/\b(date|datum|on|at)\b/g, '')
    .trim()
    .replace(/ +/g, ' ');
  const isOwn = (label: string): boolean => hasWordsOf(thing, label) || (label !== 'date' && isDescribed(label, field));
  const named = document.dates.filter((date) => isOwn(date.label.words) && !isStruck(date));
  if (named.length) return { candidates: labelledCandidates(named, (date) => dayOf(date, document)) };
  const subject = dateSubject(field);
  if (subject === 'issued') return proposeIssueDate(document);
  return subject === 'due' ? proposeDueDate(document) : { candidates: [] };
}

function proposeText(field: Field, document: ParsedDocument): Proposal {
  const isSeller = textSubject(field) === 'seller';
  if (isSeller && isBill(document)) return proposeSeller(document);
  const places = labelledTexts(field, document).filter((place) => !isSeller || /\p{L}{2}/u.test(textAt(place)));
  return { candidates: labelledCandidates(places, textAt) };
}

/** What follows the label, beside it or else beneath it. */
function labelledTexts(field: Field, { pages }: ParsedDocument): TextLocation[] {
  const { name } = field;
  const meaning = textSubject(field);
  const isOwn = (label: string): boolean => {
    const words = wordsOf(label);
    if (meaning) return textMeaning(words) === meaning;
    return (
      (hasWordsOf(name, words) && hasWordsOf(words.replace(/ (no|nr|number)$/, ''), name)) || isDescribed(words, field)
    );
  };
  const places = pages.flatMap((page) => page.lines.flatMap((_, line) => labelledOn(page, line, isOwn)));
  const isCode = meaning === 'document-number' || meaning === 'phone';
  return places.filter((place) => !isStruck(place) && (!isCode || CODE.test(textAt(place))));
}

function labelledOn(page: DocumentPage, line: number, isOwn: (label: string) => boolean): TextLocation[] {
  const [row, below] = page.lines.slice(line, line + 2);
  if (!row) return [];
  return phraseSpans(row).flatMap(({ phrase, start, end }) => {
    const ends = [...phrase.text.matchAll(/\p{L}+/gu)].slice(0, MAX_LABEL_WORDS).map((it) => it.index + it[0].length);
    const labelEnd = ends.findLast(
      (at) => !/\d\d|[:#]/.test(phrase.text.slice(0, at)) && isOwn(phrase.text.slice(0, at)),
    );
    if (labelEnd === undefined) return [];
    const rest = row.text.slice(start + labelEnd);
    const [mark = ''] = NUMBER_SIGN.exec(rest) ?? [];
    const value = rest.slice(mark.length).split(/ {2,}| (?=\p{L}+ ?:)/u)[0] ?? '';
    const from = start + labelEnd + mark.length;
    // Otherwise the label's words only start a sentence.
    const isSetOff = /[:#]/.test(mark) || from >= end || /^\S*\d/.test(value);
    if (value && isSetOff && !/:$/.test(value)) return [placeOn(page, line, { start: from, end: from + value.length })];
    const isHeading =
      from >= end && (mark.includes(':') || (row.phrases.length > 1 && (below?.phrases.length ?? 0) > 1));
    const beneath = isHeading && below && phraseSpans(below).find((it) => sharesColumn(it.phrase.box, phrase.box));
    return beneath && !beneath.phrase.text.includes(':') ? [placeOn(page, line + 1, beneath)] : [];
  });
}
