// What speaks for a piece of text as the seller's name, and what against it. `weights.json` says how much.
import { distance } from 'fastest-levenshtein';
import { boxOf, confidenceOf, type DocumentPage, textAt, typeSizeOf, uncertaintyOf } from '../document.ts';
import { wordsOf } from '../labels.ts';
import { lettersOf } from '../locate/words.ts';
import { AMOUNT } from '../numbers.ts';
import { hasLegalForm, isSameName, keyOf, withoutLegalForm } from './legal-forms.ts';
import {
  around,
  before,
  hasHouseNumber,
  hasPostcode,
  hasStreet,
  headWords,
  isAddress,
  isContact,
  isLabelledSeller,
  townsIn,
} from './letterhead.ts';
import { hostsIn, type Name } from './names.ts';
import type { Features, Option } from './ranking.ts';

export interface Seller {
  place: Name;
  /** As the bill spells it most often. */
  name: string;
  /** Its letters, without its legal form. */
  key: string;
}

/** What is known of the whole bill. */
export interface Bill {
  pages: DocumentPage[];
  /** Each line that has letters. */
  lines: { page: DocumentPage; line: number; letters: string; words: string[]; isAddress: boolean }[];
  hosts: string[];
  /** The keys of the towns in its addresses. */
  towns: Set<string>;
  /** The first line of the first page that has an amount. */
  bodyStart: number;
}

const HEAD_LINES = 12;
const MAX_HOSTS = 8;
/** It ends or starts in the middle of a name. */
export const UNFINISHED = /(&|\b(and|of|und|et|de|the)|\([^)]*)$|^[(&]|^[^(]*\)/i;

export function billOf(pages: DocumentPage[]): Bill {
  const lines = pages.flatMap((page) =>
    page.lines.flatMap(({ text }, line) => {
      const words = wordsOf(text).split(' ');
      return /\p{L}{2}/u.test(text)
        ? { page, line, letters: lettersOf(text, true), words, isAddress: hasPostcode(text) }
        : [];
    }),
  );
  const hosts = [
    ...new Set(
      pages.flatMap((page) => page.lines.flatMap(({ text }) => hostsIn(text).map((host) => lettersOf(host, true)))),
    ),
  ];
  const bodyStart = pages[0]?.lines.findIndex(({ text }) => AMOUNT.test(text)) ?? -1;
  const towns = new Set(pages.flatMap((page) => page.lines.flatMap(({ text }) => townsIn(text))).map(keyOf));
  return {
    pages,
    lines,
    hosts: hosts.slice(0, MAX_HOSTS),
    towns,
    bodyStart: bodyStart < 0 ? Number.POSITIVE_INFINITY : bodyStart,
  };
}

export function featuresOf(seller: Seller, bill: Bill): Features {
  return { bias: 1, ...formOf(seller), ...placeOf(seller, bill), ...echoesOf(seller, bill) };
}

/** What its own words say. */
function formOf({ place, name, key }: Seller): Features {
  const bare = withoutLegalForm(name);
  const last = place.pieces.at(-1) ?? place.pieces[0];
  const count = wordsOf(bare).split(' ').length;
  const { tags, unknown } = headWords.read(wordsOf(bare));
  const share = (tag: Parameters<typeof tags.get>[0]): number => (tags.get(tag) ?? 0) / count;
  const matches = (pattern: RegExp): number => bare.match(pattern)?.length ?? 0;
  return {
    legalForm: hasLegalForm(name),
    trade: tags.has('trade') && unknown.length > 0,
    noOwnWord: !unknown.some(({ length }) => length > 1) && !name.includes('&'),
    titleWords: share('title'),
    formWords: share('form'),
    hasTitleOrForm: tags.has('title') || tags.has('form'),
    sentenceWords: Math.min(2, tags.get('sentence') ?? 0),
    site: tags.has('site'),
    street: hasStreet(bare),
    postcode: hasPostcode(bare),
    houseNumber: hasHouseNumber(bare),
    digits: Math.min(4, matches(/\d/g)) / 2,
    short: key.length < 4,
    startsWithDigit: /^\d/.test(name),
    long: key.length > 30,
    oneWord: count === 1,
    manyWords: Math.min(4, Math.max(0, bare.split(' ').length - 4)) / 2,
    lowerCase: matches(/(^| )\p{Ll}/gu) > matches(/(^| )\p{Lu}/gu),
    oddMarks: matches(/[^\p{sc=Latin}\d &'’"“”„.,()-]/gu) > 0,
    oddCase: matches(/\p{Lu}{2}\p{Ll}\p{Lu}|\p{Ll}\p{Lu}{2}|\p{L}\d|[.,?]\p{L}(?!\.)/gu) > 0,
    unfinished: UNFINISHED.test(name),
    unsureOcr: Math.min(2, 8 * (1 - confidenceOf(place))),
    unsureLetter: 2 * uncertaintyOf(place),
    endsSentence:
      /^[!?]|^\.$|^(,\D*)?,$/.test(place.page.lines[last.line]?.text.slice(last.end) ?? '') && !hasLegalForm(name),
    introduced: place.cutFrom === 'greeting' || isLabelledSeller(place),
    isHost: place.cutFrom === 'host',
    spelledOutHost: place.cutFrom === 'host' && !hostsIn(place.page.lines[place.pieces[0].line]?.text ?? '').length,
  };
}

/** Where it stands, and in what type. */
function placeOf({ place }: Seller, { pages, lines, bodyStart }: Bill): Features {
  const { page, pieces } = place;
  const [{ line, start, end }] = pieces;
  const text = page.lines[line]?.text ?? '';
  const isFirstPage = page === pages[0];
  const row = isFirstPage ? lines.filter((it) => it.page === page && it.line < line).length : HEAD_LINES;
  const [below = '', ...further] = around(place, 3);
  const sizes = pieces.map((piece) => typeSizeOf({ page, pieces: [piece] }));
  const size = Math.log2(Math.min(...sizes));
  const isStack = pieces.length > 1;
  const lastText = textAt({ page, pieces: [pieces.at(-1) ?? pieces[0]] });
  const isInHead = row < HEAD_LINES && line <= bodyStart;
  return {
    firstLine: row === 0,
    depth: Math.log1p(Math.min(row, 2 * HEAD_LINES)),
    inHead: isInHead,
    laterPage: !isFirstPage,
    typeSize: isInHead ? Math.min(1.5, Math.max(-0.5, size)) : 0,
    unsureLogo: isInHead ? 2 * Math.min(1.5, Math.max(0, size)) * uncertaintyOf(place) : 0,
    afterComma: isInHead && /^\D*,$/.test(page.lines[line - 1]?.text ?? ''),
    centred: isInHead && isCentred(place),
    overAddress: isAddress(below) || hasHouseNumber(below),
    nearAddress: [below, ...further].some(isAddress),
    nearContact: [below, ...further].some(isContact),
    // A seller gives a telephone or tax number with its address. The one that a letter goes to has the address alone.
    likeAddressee: isInHead && !isCentred(place) && further.some(hasPostcode) && !around(place, 5).some(isContact),
    beforeAddress: isAddress(text.slice(end)) && !/\p{L}/u.test(text.slice(0, start)),
    underAddress: around(place, -2).some(isAddress),
    afterAddress: isInHead && page.lines.slice(0, line).some((it) => isAddress(it.text)),
    afterText: place.cutFrom === 'phrase' && /[\p{L}\d]{2}/u.test(before(place) + text.slice(0, start)),
    isLabel: /^ ?[:#]/.test(text.slice(end)),
    besideAmount: AMOUNT.test(text),
    besideFigures: /\d/.test(text.slice(0, start) + text.slice(end)),
    legalFormInHead: isInHead && hasLegalForm(textAt(place)),
    stack: isStack,
    stackOfThree: pieces.length > 2,
    stackUneven: isStack ? Math.min(1, Math.log2(Math.max(...sizes)) - size) : 0,
    stackLarge: isStack && size > 0.4,
    stackEndsPlainly:
      isStack && !headWords.read(wordsOf(withoutLegalForm(lastText).replace(/\(.*?\)/g, ''))).unknown.length,
  };
}

function isCentred(place: Name): boolean {
  const left = Math.min(...place.page.lines.map(({ box }) => box.x));
  const right = Math.max(...place.page.lines.map(({ box }) => box.x + box.width));
  const { x, width } = boxOf(place);
  return Math.abs(x + width / 2 - (left + right) / 2) < (right - left) / 12;
}

/** Where else the bill has it. */
function echoesOf({ place, name, key }: Seller, { lines, hosts }: Bill): Features {
  const others = lines.filter((it) => it.page !== place.page || !place.pieces.some(({ line }) => line === it.line));
  const words = wordsOf(withoutLegalForm(name)).split(' ');
  const own = headWords.read(words.join(' ')).unknown.filter(({ length }) => length > 2);
  const isIn = (line: Bill['lines'][number]): boolean =>
    key.length > 4 ? line.letters.includes(key) : words.every((word) => line.words.includes(word));
  const echoes = others.filter(isIn);
  const isOwnHost = place.cutFrom === 'host';
  const [first = ''] = own.map((word) => lettersOf(word, true));
  const isLike = (host: string): boolean =>
    isSameName(host, key) || (key.length > 5 && distance(host, key) < 3) || (first.length > 3 && host.includes(first));
  return {
    recurs: own.length > 0 && !isOwnHost && echoes.length > 0,
    recursOften: own.length > 0 && !isOwnHost && new Set(echoes.map(({ letters }) => letters)).size > 1,
    firstWordRecurs: own[0] !== undefined && others.some((it) => !it.isAddress && it.words.includes(own[0] ?? '')),
    isTown:
      own.length > 0 && own.every((word) => others.some((it) => it.isAddress && it.words.slice(-2).includes(word))),
    inHost: !isOwnHost && own.length > 0 && hosts.some(isLike),
    equalsHost: !isOwnHost && hosts.some((host) => host === key || `the${host}` === key),
  };
}

/** Adds what only the other options show. */
export function withRivalry(options: Option<Seller>[]): Option<Seller>[] {
  const isPlausible = ({ features: it }: Option<Seller>): boolean =>
    Boolean(it.inHead) &&
    !(
      it.noOwnWord ||
      it.hasTitleOrForm ||
      it.sentenceWords ||
      it.short ||
      it.postcode ||
      it.houseNumber ||
      it.isHost ||
      it.oddMarks
    );
  const plausible = options.filter(isPlausible);
  const largest = Math.max(...plausible.map(({ features }) => Number(features.typeSize)));
  const isPartOf = ({ item }: Option<Seller>, other: Option<Seller>): boolean =>
    other.item.key.length > item.key.length && other.item.key.includes(item.key);
  return options.map((option) => {
    const wholes = plausible.filter((other) => isPartOf(option, other));
    const rivalry = {
      firstPlausible:
        plausible[0]?.item.place.pieces[0].line === option.item.place.pieces[0].line && plausible.includes(option),
      largestType: plausible.includes(option) && Number(option.features.typeSize) >= largest - 0.1,
      partOfEchoed: wholes.some(({ features }) => features.recurs || features.equalsHost),
      partOfLogo: wholes.some(({ features }) => features.stackLarge && Number(features.stackUneven) < 0.4),
      partOfFirm: wholes.some(({ features }) => features.legalForm && (!features.stack || features.stackEndsPlainly)),
    };
    return { ...option, features: { ...option.features, ...rivalry } };
  });
}
