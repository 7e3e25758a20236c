// What the lines around a name are: an address, a way to reach somebody, or the label of a party.
import { enclosing, type Region, union } from '../../image/geometry.ts';
import { folded } from '../../text/folded.ts';
import { boxOf, type DocumentPage, sharesColumn, type TextLocation, textAt } from '../document.ts';
import { wordsOf } from '../labels.ts';
import { withoutLegalForm } from './legal-forms.ts';
import { Lexicon } from './lexicon.ts';
import { textMeaning } from './meanings.ts';
import { entriesOf, HEAD_WORDS, STREET_ENDINGS, TITLE_ENDINGS } from './vocabulary.ts';

export const headWords: Lexicon<keyof typeof HEAD_WORDS> = new Lexicon(HEAD_WORDS);

const STREET_ENDING = new RegExp(String.raw`\p{L}{3}(?:${entriesOf(STREET_ENDINGS).join('|')})\b`, 'u');
/** Before its town, as on the continent; after its state; and as Britain and Canada write it. */
const POSTCODE =
  /(?<![\d.,/#:])(?:\d{4,5}|\d{3} \d\d|\d\d-\d{3}),? ?(?:\p{Lu}{2} )?\p{Lu}\p{L}{2}|\p{L},? \d{5}(?:-\d{4})?$|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d]\b/u;
/** After a postcode that ends an address, or before a state and its postcode. */
const TOWN =
  /(?:^|, ?| [-|·•] )(?:\p{Lu}-)?\d{4,5},? (\p{L}+)$|(\p{L}[\p{L} ]{1,30}?),? \p{Lu}{2},? (?:\d{5}|\p{Lu}\d\p{Lu})/gu;
const HOUSE_NUMBER = /\p{L}{4}[.,]? ?\d{1,3} ?\p{L}?(?:$| ?[,/-])|^\d{1,5}[a-z]?,? \p{L}+\.? \p{L}/iu;
const CONTACT = /\d[\d ()./-]{7,}\d|www\.|@\w/i;
/** A name, a street and a town with its postcode, on one line. */
const RETURN_ADDRESS = /^\p{L}\D{5,80}\d{1,4}.{0,12}[ ,·•|–-]\S{0,3}\d{3,5} .{0,3}\p{L}/u;

/** In widths of the page's text. A logo that OCR did not read stands above the first line. */
const LETTERHEAD = { above: 0.25, height: 0.8, margin: 0.02 };
/** The model cannot read a page that is turned further. */
const MAX_DEGREES = 20;

/** The top of an upright page, as wide as its text. It may reach past the page's edge. */
export function letterheadOf({ lines }: DocumentPage): Region | undefined {
  const { degrees = 0 } = lines[0] ?? {};
  if (!lines.length || Math.min(Math.abs(degrees), 360 - degrees) > MAX_DEGREES) return undefined;
  const { x, y, width } = lines.map(({ box }) => box).reduce(union);
  const { above, height, margin } = LETTERHEAD;
  return enclosing({
    x: x - margin * width,
    y: Math.max(0, y - above * width),
    width: (1 + 2 * margin) * width,
    height: height * width,
  });
}

/** The first word of a name that not every such firm has, as it has "Pizzeria" or "Ltd". */
export function firstOwnWord(name: string): string | undefined {
  return headWords.read(wordsOf(withoutLegalForm(name))).unknown[0];
}

/** Whether it says what kind of paper this is. The last word decides, as in "Guest Receipt". */
export function isTitle(text: string): boolean {
  const last = wordsOf(text).split(' ').at(-1) ?? '';
  return headWords.read(last).tags.has('title') || entriesOf(TITLE_ENDINGS).some((ending) => last.endsWith(ending));
}

export function hasStreet(text: string): boolean {
  return headWords.read(wordsOf(text)).tags.has('street') || STREET_ENDING.test(folded(text));
}

export function hasPostcode(text: string): boolean {
  return POSTCODE.test(text);
}

export function townsIn(text: string): string[] {
  return [...text.matchAll(TOWN)].map(([, after, before]) => after ?? before ?? '');
}

export function hasHouseNumber(text: string): boolean {
  return HOUSE_NUMBER.test(text);
}

export function isAddress(text: string): boolean {
  return hasPostcode(text) || (hasStreet(text) && /\d/.test(text));
}

/** A telephone or tax number, or a web or mail address. */
export function isContact(text: string): boolean {
  return CONTACT.test(text);
}

/** Whether it stands after a label such as "Sold by", or under one. */
export function isLabelledSeller(place: TextLocation): boolean {
  const [above = ''] = around(place, -1);
  return partyOf(before(place)) === 'seller' || (above.endsWith(':') && partyOf(above) === 'seller');
}

/** Whether it stands after or under a label such as "Bill to", or is the one that a letter goes to. */
export function isCustomer(place: TextLocation): boolean {
  return [before(place), ...around(place, -1)].some((text) => partyOf(text) === 'customer') || isAddressee(place);
}

/** In an envelope's window, the address stands under the sender's, which takes one line. */
function isAddressee(place: TextLocation): boolean {
  const [word = ''] = wordsOf(textAt(place)).split(' ');
  const isSender = (text: string): boolean =>
    RETURN_ADDRESS.test(text) && text.split(' ').length > 5 && !wordsOf(text).includes(word);
  return around(place, -2).some(isSender) && around(place, 3).some(hasPostcode);
}

function partyOf(text: string): string | undefined {
  const [label = ''] = text.split(':');
  return /\d/.test(label) ? undefined : textMeaning(wordsOf(label));
}

/** The phrase to its left, or the part of its own. */
export function before({ page, pieces: [{ line, start }] }: TextLocation): string {
  const phrases = page.lines[line]?.text.slice(0, start).split(/ {2,}/) ?? [];
  return phrases.findLast((text) => /\p{L}/u.test(text)) ?? '';
}

/** What stands in its column on this many lines below it; or if negative, above it. */
export function around(place: TextLocation, lines: number): string[] {
  const { page, pieces } = place;
  const [first, last] = [pieces[0].line, pieces.at(-1)?.line ?? 0];
  const rows =
    lines < 0 ? page.lines.slice(Math.max(0, first + lines), first) : page.lines.slice(last + 1, last + 1 + lines);
  const box = boxOf(place);
  return rows.flatMap(({ phrases }) => phrases.filter((it) => sharesColumn(it.box, box)).map(({ text }) => text));
}
