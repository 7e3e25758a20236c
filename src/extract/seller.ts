// Who wrote a bill. Its name has no label, so it is known by its place and its form.

import { textOfLines } from '../media/lines/line.ts';
import { folded } from '../text/folded.ts';
import {
  boxOf,
  confidenceOf,
  type DocumentPage,
  type ParsedDocument,
  type Piece,
  phraseSpans,
  sharesColumn,
  type TextLocation,
  textAt,
} from './document.ts';
import { textMeaning, wordsOf } from './meanings.ts';
import { pointsFor } from './points.ts';
import { lettersOf } from './words.ts';

export interface Seller extends TextLocation {
  score: number;
  hasLegalForm: boolean;
}

const LEGAL_FORMS = String.raw`s[do0]n\.? ?[b8]h[do0]|bhd|berhad|s/b|(?:p(?:te|ty|vt)\.?|private|co\.?,?) ?(?:ltd|limited)|ltd|limited|llc|llp|plc|plt|inc|corp|corporation|gmbh(?: & co\.? kg)?|ohg|sarl|s\.a\.r\.l|s\.a\.s|s\.r\.l|s\.p\.a|ltda|sp\. z o\.o|s\.r\.o|[bn]\.v|s\.[al]`;
/** Without their capitals these are common words. */
const SHORT_FORMS = 'AG|KG|UG|BV|NV|SAS?|SRL|AB|AS|Oy|ApS|SB';
const LEGAL_FORM = [
  new RegExp(String.raw`(?:(?<!\p{L})|(?=sdn))(?:${LEGAL_FORMS})(?!\p{L})\.?`, 'iu'),
  new RegExp(String.raw`(?<=\p{L}{2} )(?:${SHORT_FORMS})(?= ?$| ?[,(]| -)`, 'u'),
];
const TRADE =
  /\b(enterprises?|trading|restaurant|restoran|cafe|coffee|bakery|bistro|kitchen|hotel|stores?|shop|\w*mart|\w*market|hardware|pharmacy|stationery|books?|company|co|sons|brothers|services?|supply|supplies|group|centre|center|industries|holdings?|marketing|retail)\b/g;
const ADDRESS =
  /^(no|lot|unit|level|suite)\b.{0,3}\d|\b(street|road|avenue|lane|jalan|jln|rue|\w*route|calle|\w*strasse|\w*straat|\w*weg|\w+vagen|\w+gatan|floor|p ?o box|tel|fax|phone|reg|gst|vat)\b|\d{4}|^\d+ \w+ \w|\d{3}\D\d{3}|(str\.?|platz|allee) ?\d/;
/** Names end in numbers too, so this only counts against one. */
const HOUSE_NUMBER = /\p{L}{4}\.? \d{1,3} ?\p{L}?(?:$| ?[,/-])/u;
/** A name, a street and a town with its postcode. */
const RETURN_ADDRESS = /^\p{L}\D{1,60} [-–|·•] .{1,60}\d.{0,20} [-–|·•] \S{0,3}\d{4,5} \p{L}/u;
const NO_NAME =
  /\b(invoice|receipt|bill|rechnung|quittung|facture|factuur|factura|thanks?|copy|duplicate|original|page|date|cashier|cash|www|order)\b|\btable\W*\d|@\w+\.|[:!]$|^\(/;
/** What may lead up to a name. */
const LEAD = /^.*?(?::|\b(?:by|welcome to)\b:?)\s*|^[^\p{L}\d]+/iu;
/** Such as a registration number. */
const TAIL = /\s*(?:\([^)]*\d{4}.*|\s\d{5,}.*|\s[-–|·•]\s.*|[\s,;:*=-]+)$/u;
const HEAD_LINES = 12;
const MAX_WORDS = 10;

const POINTS = {
  labelledAsSeller: 4,
  legalForm: 4,
  /** It recurs in a web or mail address. */
  inDomain: 2.5,
  trade: 1.5,
  overAddress: 2,
  inHead: 2,
  inAddress: -2,
  /** A sentence, or handwriting. */
  lowerCase: -3,
  unclear: -3,
  /** It is an item, or a sum. */
  besideAmount: -4,
  underCustomer: -7,
};
/** Each line down the letterhead costs this. */
const PER_LINE = -0.25;

/** The best first. */
export function rankSellers({ pages: [page] }: ParsedDocument): Seller[] {
  if (!page) return [];
  const text = folded(textOfLines(page.lines));
  const domains = [...text.matchAll(/(?:@|www\.|https?:\/\/)([\w.-]+)/g)].map(([, domain]) => domain).join();
  const sellers = page.lines.flatMap((row, line) =>
    phraseSpans(row).flatMap(({ phrase, start }): Seller[] => {
      const name = nameIn(phrase.text);
      if (!name) return [];
      const place = withLineAbove(page, { line, start: start + name.start, end: start + name.end });
      const { hasLegalForm } = name;
      const words = wordsOf(textAt(place));
      if (
        words.length < 2 ||
        (!hasLegalForm && /\d.*\d.*\d/.test(textAt(place))) ||
        words.split(' ').length > MAX_WORDS
      )
        return [];
      if (!hasLegalForm && (NO_NAME.test(folded(phrase.text)) || isAddress(textAt(place)))) return [];
      const base = PER_LINE * Math.min(line, HEAD_LINES);
      return [{ ...place, hasLegalForm, score: base + pointsFor(factsOf(place, hasLegalForm, domains), POINTS) }];
    }),
  );
  const isStartOfOther = (seller: Seller): boolean =>
    sellers.some(
      ({ pieces }) =>
        pieces.length > seller.pieces.length &&
        pieces[0].line === seller.pieces[0].line &&
        isUnfinished(textAt(seller)),
    );
  return sellers.filter((seller) => !isStartOfOther(seller)).sort((a, b) => b.score - a.score);
}

function factsOf(place: TextLocation, legalForm: boolean, domains: string): Record<keyof typeof POINTS, boolean> {
  const name = textAt(place);
  const [word] = wordsOf(name)
    .split(' ')
    .filter(({ length }) => length > 3);
  const [above = ''] = around(place, -1);
  const count = (pattern: RegExp): number => name.match(pattern)?.length ?? 0;
  return {
    labelledAsSeller: partyOf(before(place)) === 'seller' || (above.endsWith(':') && partyOf(above) === 'seller'),
    legalForm,
    inDomain: word !== undefined && domains.includes(word),
    trade: !legalForm && folded(name).search(TRADE) >= 0,
    overAddress: around(place, 3).some(isAddress),
    inHead: place.pieces[0].line < HEAD_LINES,
    inAddress:
      !legalForm &&
      (HOUSE_NUMBER.test(name) || around(place, -2).some((text) => /\p{L}{3}/u.test(text) && isAddress(text))),
    lowerCase: !legalForm && count(/(^| )\p{Ll}/gu) > count(/(^| )\p{Lu}/gu),
    unclear: confidenceOf(place) < 0.8,
    besideAmount: /\d[.,]\d\d(?![\d.,/-])/.test(place.page.lines[place.pieces[0].line]?.text ?? '') && !legalForm,
    underCustomer: isCustomer(place),
  };
}

/** Whether it stands after or under a label such as "Bill to", or is the one that a letter goes to. */
export function isCustomer(place: TextLocation): boolean {
  return [before(place), ...around(place, -1)].some((text) => partyOf(text) === 'customer') || isAddressee(place);
}

/** In an envelope's window, the address stands under the sender's, which takes one line. */
function isAddressee(place: TextLocation): boolean {
  const [word = ''] = wordsOf(textAt(place)).split(' ');
  const isSender = (text: string): boolean => RETURN_ADDRESS.test(text) && !wordsOf(text).includes(word);
  return around(place, -1).some(isSender) && around(place, 3).some(isAddress);
}

function partyOf(text: string): string | undefined {
  return textMeaning(wordsOf(text.replace(/:.*/, '')));
}

function isAddress(text: string): boolean {
  return ADDRESS.test(folded(text));
}

/** The phrase to its left, or the part of its own. */
function before({ page, pieces: [{ line, start }] }: TextLocation): string {
  return (
    page.lines[line]?.text
      .slice(0, start)
      .split('  ')
      .findLast((text) => /\p{L}/u.test(text)) ?? ''
  );
}

/** What stands in its column on this many lines below it; or if negative, above it. */
function around(place: TextLocation, lines: number): string[] {
  const { page, pieces } = place;
  const [first, last] = [pieces[0].line, pieces.at(-1)?.line ?? 0];
  const rows =
    lines < 0 ? page.lines.slice(Math.max(0, first + lines), first) : page.lines.slice(last + 1, last + 1 + lines);
  const box = boxOf(place);
  return rows.flatMap(({ phrases }) => phrases.filter((it) => sharesColumn(it.box, box)).map(({ text }) => text));
}

/** Where the name starts and ends in a phrase. */
function nameIn(text: string): { start: number; end: number; hasLegalForm: boolean } | undefined {
  const form = LEGAL_FORM.map((pattern) => pattern.exec(text)).find(Boolean);
  const end = form ? form.index + form[0].length : text.replace(TAIL, '').length;
  const lead = LEAD.exec(text.slice(0, end))?.[0] ?? '';
  const start = /^\(\p{L}/u.test(text) ? 0 : lead.length;
  // Without a legal form, what follows a colon is some other label's value.
  const isOthers = !form && lead.includes(':') && textMeaning(wordsOf(lead)) !== 'seller';
  return end > start && !isOthers ? { start, end, hasLegalForm: Boolean(form) } : undefined;
}

/** A name may have begun on the line before, which leaves little more than "Trading Ltd" for this one. */
function withLineAbove(page: DocumentPage, piece: Piece): TextLocation {
  const own: TextLocation = { page, pieces: [piece] };
  const above = page.lines[piece.line - 1];
  if (above?.phrases.length !== 1 || piece.start > 0 || /\d{4}/.test(above.text)) return own;
  const bare = LEGAL_FORM.reduce((text, form) => text.replace(form, ''), textAt(own)).replace(/\(.*?\)/g, '');
  const goesOn = !lettersOf(folded(bare).replace(TRADE, ''), false) || isUnfinished(above.text);
  return goesOn ? { page, pieces: [{ line: piece.line - 1, start: 0, end: above.text.length }, piece] } : own;
}

function isUnfinished(name: string): boolean {
  return /(&|\b(and|of|und|et)|\([^)]*)$/i.test(name);
}
