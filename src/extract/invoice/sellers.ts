// Who wrote a bill. The name has no label, so it is known by its place, its type, its form, and where it recurs.
import { datesIn } from '../dates.ts';
import { type ParsedDocument, type TextLocation, textAt, typeSizeOf } from '../document.ts';
import { wordsOf } from '../labels.ts';
import { AMOUNT } from '../numbers.ts';
import { hasLegalForm, isMisreading, isSameName, keyOf, withoutLegalForm } from './legal-forms.ts';
import { firstOwnWord, hasStreet, headWords, isCustomer, isTitle } from './letterhead.ts';
import { readAmountLabel, textMeaning } from './meanings.ts';
import { namesOfHosts, namesOn } from './names.ts';
import type { Features, Option, Ranked, Ranker } from './ranking.ts';
import { type Bill, billOf, featuresOf, type Seller, UNFINISHED, withRivalry } from './seller-features.ts';
import { spellingOf } from './spelling.ts';

/** The back of a receipt may have the only logo. */
const MAX_PAGES = 2;
/** The least size of a logo's type, and by how much its lines may differ. */
const LOGO = { size: 1.25, unevenness: 1.8 };
/** A longer form of the likeliest name is taken if it has these odds against it. */
const WHOLE_ODDS = 0.15;
/** If its weakest letter is less sure by this much, the longer form has taken in a misread logo. */
const WHOLE_UNSURE = 0.5;
/** The features that also tell whether the winner is right. */
const ALSO_CHECKS = ['legalForm', 'firstLine', 'noOwnWord'];
/** Of two spellings of a name, the one whose weakest letter is surer by this much is taken. */
const SURER = 0.2;
/** What a misread logo or Greek leaves in a name. */
const STRAY_MARK = /[^\p{sc=Latin}\p{sc=Han}\d &'’"“”„.,()®™°+!-]/u;

export const sellers: Ranker<Seller> = { optionsOf, agree, winnerOf, rivalsOf };

/** One name holds the other, is its initials, or starts with the same word, as a chain's country and branch do. */
function agree(a: Seller, b: Seller): boolean {
  const initialsOf = ({ name }: Seller): string => keyOf(wordsOf(withoutLegalForm(name)).replace(/(\S)\S* ?/gu, '$1'));
  const [first = '', other] = [firstOwnWord(a.name), firstOwnWord(b.name)];
  return (
    isSameName(a.key, b.key) ||
    initialsOf(a) === b.key ||
    initialsOf(b) === a.key ||
    (first.length > 2 && first === other)
  );
}

/** A brand, its firm and the name in its web address are all right, so one as another's rival is no ground for doubt. */
function rivalsOf({ features: own }: Ranked<Seller>, rivals: Ranked<Seller>[]): Features {
  const isOtherName = ({ features }: Ranked<Seller>): boolean =>
    Boolean(
      (own.legalForm && features.inHead) ||
        (own.inHead && (features.legalForm || features.isHost || features.equalsHost)),
    );
  return { brandOrFirm: 3 * rivals.filter(isOtherName).reduce((sum, { share }) => sum + share, 0) };
}

/** A whole name is right where a part of it would be, and not the other way round. */
function winnerOf(best: Ranked<Seller>, ranked: Ranked<Seller>[]): Ranked<Seller> {
  const { key } = best.item;
  // A logo's letters are easily misread, and a web address or a line under it spells them plainly.
  const isPlainer = ({ equalsHost, inHead, unsureLetter }: Features): boolean =>
    Boolean(equalsHost || (inHead && Number(unsureLetter) < Number(best.features.unsureLetter) - SURER));
  const spelledOut = ranked.find(({ item, features }) => isPlainer(features) && isMisreading(item.key, key));
  if (spelledOut && !best.features.equalsHost && !best.features.recurs) return spelledOut;
  const isWhole = ({ item, share, features }: Ranked<Seller>): boolean =>
    item.key.length > key.length &&
    item.key.includes(key) &&
    !features.manyWords &&
    !features.lowerCase &&
    !features.sentenceWords &&
    !features.oddCase &&
    share >= WHOLE_ODDS * best.share &&
    !features.digits &&
    !features.long &&
    Number(features.unsureOcr) < 1 &&
    Number(features.unsureLetter) < Number(best.features.unsureLetter) + WHOLE_UNSURE;
  return (!best.features.legalForm && ranked.find(isWhole)) || best;
}

function optionsOf(document: ParsedDocument): Option<Seller>[] {
  const pages = document.pages.slice(0, MAX_PAGES);
  const bill = billOf(pages);
  const spell = spellingOf(pages);
  const all = [...pages.flatMap(namesOn), ...namesOfHosts(bill.hosts, pages)].map((place) => {
    const { name, isContested } = spell(place);
    return { place, name, key: keyOf(name), isContested };
  });
  const named = all.filter((it) => mayBeName(it, bill));
  const options = named.map(({ isContested, ...item }) => {
    const features = featuresOf(item, bill);
    const isEchoed = Boolean(features.recurs || features.inHost || features.isHost);
    const checks = {
      ...Object.fromEntries(ALSO_CHECKS.map((name) => [name, Number(features[name])])),
      contested: isContested,
      echoed: isEchoed,
      odd: Boolean(features.oddCase) || STRAY_MARK.test(item.name),
      unsureLetter: isEchoed ? 0 : Number(features.unsureLetter),
    };
    return { item, features, checks };
  });
  return withRivalry(options);
}

function mayBeName(seller: Seller, bill: Bill): boolean {
  const { place, name, key } = seller;
  const { tags, unknown } = headWords.read(wordsOf(withoutLegalForm(name)));
  if (key.length < 2 || datesIn(name).length || AMOUNT.test(name) || !(unknown.length || tags.has('trade')))
    return false;
  const label = wordsOf(name);
  if (!readAmountLabel(label).unknown.length || textMeaning(label) === 'customer') return false;
  const stock = (tags.get('title') ?? 0) + (tags.get('form') ?? 0) + (tags.get('sentence') ?? 0);
  if (
    !hasLegalForm(name) &&
    (stock > unknown.length + (tags.get('trade') ?? 0) ||
      bill.towns.has(key) ||
      (hasStreet(name) && /\p{L} \d{1,3}$/u.test(name)) ||
      (place.cutFrom !== 'greeting' && place.cutFrom !== 'host' && isTitle(name)))
  )
    return false;
  return !isCustomer(place) && (place.pieces.length === 1 || belongsTogether(seller, bill));
}

/** Lines are one name if they are a logo, if one of them is no name on its own, or if the bill has them in one line too. */
function belongsTogether({ place: { page, pieces }, name, key }: Seller, { lines, hosts }: Bill): boolean {
  const parts = pieces.map((piece): TextLocation => ({ page, pieces: [piece] }));
  const readings = parts.map((part) => headWords.read(wordsOf(withoutLegalForm(textAt(part)).replace(/\(.*?\)/g, ''))));
  const words = readings.flatMap(({ unknown }) => unknown);
  const isRepeated = words.some((word, i) =>
    words.some((other, n) => n !== i && word.length > 2 && other.includes(word)),
  );
  if (isRepeated || parts.slice(0, -1).some((part) => hasLegalForm(textAt(part)))) return false;
  if (hosts.includes(key) || lines.some(({ letters }) => letters.includes(key))) return true;
  if (readings.some(({ tags }) => tags.has('title') || tags.has('form') || tags.has('sentence') || tags.has('street')))
    return false;
  const sizes = parts.map(typeSizeOf);
  const isLogo = Math.min(...sizes) > LOGO.size && Math.max(...sizes) < LOGO.unevenness * Math.min(...sizes);
  const isBroken =
    parts.slice(1).every((part) => UNFINISHED.test(textAt(part))) ||
    parts.slice(0, -1).every((part) => UNFINISHED.test(textAt(part)));
  const isStacked = pieces[0].line < 2 && parts.every((part) => !textAt(part).includes(' '));
  const isFirm = hasLegalForm(name);
  return (
    (!isFirm && (isLogo || isStacked)) || isBroken || readings.filter(({ unknown }) => unknown.length).length === 1
  );
}
