// Sets one value against its places in the text, and against what the text proposes for its field.
import { distance } from 'fastest-levenshtein';
import { asDate, daysOf } from './dates.ts';
import { describePlace, type ParsedDocument, type TextLocation, textAt } from './document.ts';
import type { Doubt } from './doubt.ts';
import type { Value } from './fields.ts';
import { doubtAboutSeller, isRespelledSeller } from './invoice/index.ts';
import { isCustomer } from './invoice/letterhead.ts';
import { amountSubject, isOtherAmount, textSubject } from './invoice/subjects.ts';
import { locate, type Match, otherReading, type Wanted } from './locate/locate.ts';
import { asNumber, numberOf } from './numbers.ts';
import type { Candidate, Proposal } from './proposal.ts';
import { kindOf, propose } from './propose.ts';

/** A place that may be a value's, and the gravest thing that speaks against that. */
export interface Verdict {
  place: TextLocation;
  doubt?: Doubt;
}

/** A candidate with these odds against the likeliest is a right answer too. */
const FAIR_ODDS = 0.25;
/** Bills print these with a minus or without. */
const UNSIGNED = ['discount', 'paid', 'change'];
const BALANCE = /balance|saldo|solde|kontostand/;
/** Fields that ask for what is struck out. */
const FORMER = /\b(old|original|former|previous|regular|list|was|struck|crossed|rrp|msrp|uvp)\b/;

/** The best first. */
export function verdictsOn(field: Value, documents: ParsedDocument[]): Verdict[] {
  const wanted = wantedOf(field);
  const verdicts = documents.flatMap((document) => {
    const proposal = proposalFor(field, wanted, document);
    const matches = locate(wanted, document);
    if (!matches.length) return nearMisses(wanted, proposal);
    const fair = proposal.candidates.filter(
      (it) => (it.odds >= FAIR_ODDS || (wanted.date && it.isLabelled)) && isValueOf(it, wanted, matches),
    );
    const agreed = fair.find(({ isLabelled }) => isLabelled) ?? fair[0];
    const isProposed = ({ place }: Match): number => Number(fair.some((it) => overlaps(it.place, place)));
    return matches
      .toSorted((a, b) => isProposed(b) - isProposed(a))
      .map((match): Verdict => {
        const [flaw] = [
          ...match.doubts.filter((it) => matters(it, field, document)),
          ...flawsAsTotal(match, field, wanted, document),
        ];
        const isGrave = flaw && !['low-confidence', 'no-decimal-mark', 'no-time'].includes(flaw.kind);
        return {
          place: match.place,
          doubt: isGrave ? flaw : (objection(match, field, agreed, proposal, wanted) ?? flaw),
        };
      });
  });
  return verdicts.sort((a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)));
}

/** What speaks against a null: a value under the field's label, or a total or date that is beyond doubt. */
export function verdictOnNull(field: Value, documents: ParsedDocument[]): Verdict | undefined {
  const kind = kindOf(field);
  if (field.row || field.isChoice || !field.types.some((type) => ['string', 'number', 'integer'].includes(type)))
    return undefined;
  const [place] = documents.flatMap((document) => {
    const { candidates, doubt } = propose(field, kind, document);
    return (candidates.find(({ isLabelled }) => isLabelled) ?? (doubt ? undefined : candidates[0]))?.place ?? [];
  });
  return place && { place, doubt: { kind: 'omitted', text: lineAt(place) } };
}

function wantedOf(field: Value): Wanted {
  const text = String(field.value);
  const date = typeof field.value === 'string' ? asDate(text) : undefined;
  const number = asNumber(typeof field.value === 'number' ? field.value : text);
  const isNumber = number && (number.kind === 'money' || !field.types.includes('string') || amountSubject(field));
  return date ? { text, date } : isNumber ? { text, number } : { text };
}

function proposalFor(field: Value, { text, date, number }: Wanted, document: ParsedDocument): Proposal {
  if (field.row) return { candidates: [] };
  if (!date && !number && textSubject(field) === 'seller')
    return { candidates: [], doubt: doubtAboutSeller(text, document) };
  return propose(field, date ? 'date' : number ? 'number' : 'text', document);
}

function isValueOf({ place, value }: Candidate, { date, number }: Wanted, matches: Match[]): boolean {
  if (matches.some((match) => overlaps(match.place, place))) return true;
  return date
    ? daysOf(date).includes(String(value))
    : Boolean(number?.readings.includes(String(Math.abs(Number(value)))));
}

function overlaps(a: TextLocation, b: TextLocation): boolean {
  const [{ line, start, end }] = a.pieces;
  return a.page === b.page && b.pieces.some((it) => it.line === line && it.start < end && it.end > start);
}

/** A number or a date that is not printed may be one digit from the proposed one. */
function nearMisses({ date, number }: Wanted, { candidates }: Proposal): Verdict[] {
  const spelled = (value: string | number): string => (date ? String(value) : Math.abs(Number(value)).toFixed(2));
  const [wanted] = date ? daysOf(date) : (number?.readings ?? []);
  if (wanted === undefined) return [];
  return candidates
    .filter(({ value, odds }) => odds >= FAIR_ODDS && distance(spelled(value), spelled(wanted)) < 2)
    .map(({ place }) => ({ place, doubt: { kind: 'differs', text: textAt(place) } }));
}

function matters({ kind }: Doubt, field: Value, document: ParsedDocument): boolean {
  if (kind === 'differs') return textSubject(field) !== 'seller' || !isRespelledSeller(String(field.value), document);
  if (kind === 'struck-out') return !FORMER.test(field.name);
  if (kind === 'debit') return BALANCE.test(field.name);
  return kind !== 'other-sign' || !UNSIGNED.includes(amountSubject(field) ?? '');
}

/** A total seldom has three decimals, so `1,234` is over a thousand. */
function flawsAsTotal(
  { number: place }: Match,
  field: Value,
  { number }: Wanted,
  { decimalMark }: ParsedDocument,
): Doubt[] {
  if (!place || !number || decimalMark || field.row || amountSubject(field) !== 'total') return [];
  const whole = String(Math.abs(numberOf(place)));
  return place.readings.length < 2 || number.readings.includes(whole) ? [] : [otherReading(place, whole)];
}

/** What the labels say against a match. `agreed` is the candidate that has the same value. */
function objection(
  match: Match,
  field: Value,
  agreed: Candidate | undefined,
  proposal: Proposal,
  { date, number }: Wanted,
): Doubt | undefined {
  const { place, label } = match;
  if (field.row) return undefined;
  if (!date && !number && textSubject(field) === 'seller')
    return isCustomer(place) ? { kind: 'customer' } : proposal.doubt;
  const underOther = (own?: Candidate): Doubt => ({
    kind: 'other-label',
    label: label.text,
    labelled: own && lineAt(own.place),
  });
  const [best] = proposal.candidates;
  const labelled = proposal.candidates.find(({ isLabelled, value }) => isLabelled && (value || best?.isLabelled));
  if (!date && !number)
    return labelled && !(agreed && overlaps(agreed.place, place)) && label.words && !label.isAbove
      ? underOther(labelled)
      : undefined;

  if (agreed && proposal.doubt?.kind === 'one-of-several') {
    return {
      kind: 'one-of-several',
      text: textAt((proposal.candidates.find(({ value }) => value !== agreed.value) ?? agreed).place),
    };
  }
  // The sums may favour an amount, but the field's own label with another value is always worth a look.
  if (agreed) return agreed.isLabelled || !labelled ? undefined : underOther(labelled);
  if (labelled) return underOther(best?.isLabelled ? best : labelled);
  if (!number) return undefined;
  if (best && !proposal.doubt) return { kind: 'rival', text: lineAt(best.place) };
  const subject = amountSubject(field);
  return subject && (isOtherAmount(label.words, subject) || match.number?.kind === 'percent')
    ? underOther()
    : undefined;
}

function lineAt(place: TextLocation): string {
  return describePlace(place).text ?? '';
}
