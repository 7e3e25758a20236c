// A name that OCR misread in one place is often printed again, in plainer type.
import { distance } from 'fastest-levenshtein';
import { type DocumentPage, type TextLocation, textAt, typeSizeOf, wordsAt } from '../document.ts';
import { lettersOf, withoutLookAlikes } from '../locate/words.ts';
import { headWords } from './letterhead.ts';
import { hostsIn } from './names.ts';

export interface Spelling {
  name: string;
  /** The bill has another spelling, with nearly as much to speak for it. */
  isContested: boolean;
}

interface Word {
  text: string;
  letters: string;
  /** The letters of the words beside it. */
  neighbours: string[];
  /** How far OCR can be trusted with it. */
  weight: number;
}

/** OCR drops spaces, so a word also ends before a capital. */
const WORD = /\p{Lu}\p{Ll}{2,}(?=\p{Lu}\p{Ll}{2})|\p{L}['’]?\p{L}{2,}/gu;
/** A shorter word is the same word misread only beside the same neighbour. */
const DISTINCT_LENGTH = 5;
/** Larger type may be a logo, whose letters OCR often mistakes. */
const LOGO = { size: 1.5, weight: 0.6 };
/** Spreads OCR's confidences, which are nearly all above 0.9. */
const STEEPNESS = 6;
/** A plural or a case ending makes another word. */
const ENDING = /[sne]$/;
const CONTESTED = 0.6;
/** A word in plain type that OCR is this sure of is right, and a like one is another word or language. */
const SURE = 0.9;
/** A web address is the same name for certain, so it mends a word that OCR is surer of. */
const SURE_AGAINST_HOST = 0.97;
/** A shorter name may be one letter from a web address by chance. */
const HOST_LENGTH = 7;

/** Gives each word of a name the spelling that the pages have most often and most clearly. */
export function spellingOf(pages: DocumentPage[]): (place: TextLocation) => Spelling {
  const all = pages.flatMap(wordsOn);
  const hosts = pages.flatMap(({ lines }) => lines.flatMap(({ text }) => hostsIn(text)));
  return (place) => {
    if (!place.page.fromPixels) return { name: textAt(place), isContested: false };
    const printed = withoutLookAlikes(textAt(place));
    const own = wordsIn(printed, 1);
    // Two words of one name may differ in a letter.
    const letters = new Set(own.map((it) => it.letters));
    const read = wordsAt(place);
    const sure = typeSizeOf(place) > LOGO.size ? [] : read.filter(({ confidence = 0 }) => confidence >= SURE);
    let isContested = false;
    const name = printed.replace(WORD, (text) => {
      if (sure.some((it) => it.text.includes(text))) return text;
      const word = own.find((it) => it.text === text);
      const [best, second] = word
        ? spellingsOf(
            word,
            all.filter((it) => it.letters === word.letters || !letters.has(it.letters)),
          )
        : [];
      if (!best || !second) return text;
      isContested ||= second.weight > CONTESTED * best.weight;
      return best.letters === word?.letters ? text : inCaseOf(text, best.text);
    });
    const unsure = read.filter(({ confidence = 1 }) => confidence < SURE_AGAINST_HOST).map(({ text }) => text);
    return { name: spelledAsHost(name, hosts, unsure), isContested };
  };
}

/** Mends the one letter in which a name differs from the start of a web or mail address, if its word is `unsure`. */
function spelledAsHost(name: string, hosts: string[], unsure: string[]): string {
  const letters = [...name.matchAll(/[\p{L}\d]/gu)];
  if (letters.length < HOST_LENGTH || !unsure.length) return name;
  const [nearest] = hosts
    .map((host) => host.replace(/[^a-z\d]/g, ''))
    .filter(({ length }) => length >= letters.length)
    .map((host) =>
      letters.flatMap(({ 0: own, index }, i) =>
        lettersOf(own, true) === lettersOf(host.charAt(i), true) ? [] : { own, index, other: host.charAt(i) },
      ),
    )
    .sort((a, b) => a.length - b.length);
  const [slip, another] = nearest ?? [];
  // At the name's end, the address may only go on with another word.
  if (!slip || another || letters.slice(-2).some(({ index }) => index === slip.index)) return name;
  if (!unsure.includes(name.split(' ')[name.slice(0, slip.index).split(' ').length - 1] ?? '')) return name;
  const letter = /\p{Lu}/u.test(slip.own) ? slip.other.toUpperCase() : slip.other;
  return name.slice(0, slip.index) + letter + name.slice(slip.index + slip.own.length);
}

function wordsOn(page: DocumentPage): Word[] {
  return page.lines.flatMap(({ text, phrases, confidence = 1 }, line) => {
    if (!phrases.length) return [];
    const isLogo = typeSizeOf({ page, pieces: [{ line, start: 0, end: text.length }] }) > LOGO.size;
    return wordsIn(withoutLookAlikes(text), confidence ** STEEPNESS * (isLogo ? LOGO.weight : 1));
  });
}

function wordsIn(text: string, weight: number): Word[] {
  const words = (text.match(WORD) ?? []).map((word) => ({ text: word, letters: lettersOf(word, false), weight }));
  return words.map((word, i) => ({
    ...word,
    neighbours: [words[i - 1], words[i + 1]].flatMap((it) => it?.letters ?? []),
  }));
}

/** The best first, each with the weight of all its places. */
function spellingsOf(word: Word, all: Word[]): Word[] {
  const { letters, neighbours } = word;
  const isVariant = (other: Word): boolean => {
    if (Math.abs(other.letters.length - letters.length) > 1 || distance(other.letters, letters) !== 1) return false;
    const [shorter = '', longer = ''] = [letters, other.letters].sort((a, b) => a.length - b.length);
    const isCut = longer.startsWith(shorter) || longer.endsWith(shorter);
    if (isCut && (longer.replace(ENDING, '') === shorter || /['’]/.test(word.text + other.text))) return false;
    // OCR drops letters far more often than it adds one, so "Place" says nothing against "Palace".
    const isDistinct = letters.length >= DISTINCT_LENGTH && other.letters.length >= letters.length && !isCut;
    return isDistinct || other.neighbours.some((it) => neighbours.includes(it));
  };
  const variants = all.filter(isVariant);
  if (!variants.length || !headWords.read(letters).unknown.length) return [];
  const spellings = new Map<string, Word>();
  for (const it of [...all.filter((other) => other.letters === letters), ...variants]) {
    const known = spellings.get(it.letters);
    spellings.set(it.letters, known ? { ...known, weight: known.weight + it.weight } : it);
  }
  return [...spellings.values()].sort((a, b) => b.weight - a.weight);
}

function inCaseOf(original: string, word: string): string {
  if (original === original.toUpperCase()) return word.toUpperCase();
  const isPlain = word === word.toUpperCase() || word === word.toLowerCase();
  return isPlain ? word.charAt(0).toUpperCase() + word.slice(1).toLowerCase() : word;
}
