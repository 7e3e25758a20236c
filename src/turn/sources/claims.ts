// What an answer states that can be looked up: its quoted phrases, dates, numbers and codes.
import { datesIn } from '../../extract/dates.ts';
import type { Wanted } from '../../extract/locate/locate.ts';
import { numbersIn } from '../../extract/numbers.ts';
import { folded } from '../../text/folded.ts';

const QUOTE = /(?<![\p{L}\d])(?:"([^"\n]{2,300})"|“([^”\n]{2,300})”|„([^“\n]{2,300})“|«([^»\n]{2,300})»)/gu;
/** A list's numbering, a file's name, a picture's id, or the page that the model cites. */
const NO_CLAIM =
  /^[\s>*#]*\d{1,2}[.)]\s|"[^"\n]{1,200}\.[a-z]{2,4}"|(?<!\S)\S+\.[a-z]{2,4}\b|\bimg_\w+|\b(?:[Pp]ages?|pp?\.|[Ss]lides?) ?\d+(?:(?:[-–]|, | and )\d+(?![.,]?\d))*/gm;
/** Thousands that are grouped by spaces; or a run of letters and digits, such as `1,250.00`, `3:45` or `HB-20931`. */
const FIGURE = /\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)|[\p{L}\d]+(?:[-.,:/'’][\p{L}\d]+)*/gu;
/** A number may have a currency or a unit joined to it, as in `RM12.50`, `21st` and `4km`. */
const NUMBER = /^(?:RM|Rs|USD|EUR|GBP|CHF)?(\d(?:[\d.,'’\s]*\d)?)(?:-?\p{Ll}+)?$/u;

/** In the order of the answer, each once. What the question holds is left out. */
export function claimsOf(answer: string, question: string): Wanted[] {
  const seen = new Set(claimsIn(question).flatMap(keysOf));
  const asked = folded(question);
  for (const { readings } of numbersIn(question)) for (const reading of readings) seen.add(reading);
  return claimsIn(answer).filter((claim) => {
    const isWords = !claim.number && !claim.date;
    if (keysOf(claim).some((key) => seen.has(key)) || (isWords && asked.includes(folded(claim.text)))) return false;
    for (const key of keysOf(claim)) seen.add(key);
    return true;
  });
}

function keysOf({ text, number, date }: Wanted): string[] {
  return number?.readings ?? (date ? Object.values(date.readings) : [folded(text)]);
}

function claimsIn(text: string): Wanted[] {
  const found: (Wanted & { start: number })[] = [];
  const blank = ({ length }: string): string => '|'.repeat(length);
  let rest = text.replace(NO_CLAIM, blank);
  const take = (start: number, end: number, claim: Wanted): void => {
    found.push({ ...claim, start });
    rest = rest.slice(0, start) + blank(rest.slice(start, end)) + rest.slice(end);
  };

  for (const { 0: whole, index } of rest.matchAll(QUOTE)) {
    const words = text.slice(index + 1, index + whole.length - 1).replace(/^[\s*]+|[\s*.,;]+$/g, '');
    // A quoted number or date is still compared as what it is.
    if (/\p{L}/u.test(words) && !datesIn(words).some(({ start, end }) => end - start === words.length)) {
      take(index, index + whole.length, { text: words });
    }
  }
  for (const date of datesIn(rest).filter(({ isBare }) => !isBare)) {
    take(date.start, date.end, { text: text.slice(date.start, date.end), date });
  }
  for (const { 0: run, index } of rest.matchAll(FIGURE)) {
    if (!/\d/.test(run)) continue;
    const [, digits] = NUMBER.exec(run) ?? [];
    const number = digits ? numbersIn(digits).find(({ start, end }) => end - start === digits.length) : undefined;
    found.push({ text: run, number, start: index });
  }
  return found.sort((a, b) => a.start - b.start).map(({ start: _, ...claim }) => claim);
}
