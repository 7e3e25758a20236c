// Which way each feature is expected to point. A few hundred bills say little of a rare one, which then keeps this.
import type { Weights } from '../../src/extract/invoice/ranking.ts';
import type { Kind } from './bills.ts';

const SIZE = 0.7;

function priors(speakFor: string, speakAgainst: string): Weights {
  const each = (names: string, weight: number) => names.split(/\s+/).map((name) => [name, weight]);
  return Object.fromEntries([...each(speakFor, SIZE), ...each(speakAgainst, -SIZE)]);
}

export const PRIORS: Record<Kind, Weights> = {
  seller: priors(
    `legalForm trade introduced isHost spelledOutHost firstLine inHead typeSize centred overAddress nearAddress beforeAddress
    recurs firstWordRecurs inHost equalsHost firstPlausible`,
    `noOwnWord titleWords formWords hasTitleOrForm sentenceWords site street postcode houseNumber digits short startsWithDigit
    long manyWords lowerCase oddMarks oddCase unfinished unsureOcr depth laterPage likeAddressee underAddress afterAddress afterText
    unsureLogo afterComma unsureLetter endsSentence isLabel besideAmount stackUneven isTown partOfEchoed partOfLogo partOfFirm`,
  ),
  date: priors(
    'labelled labelledEnd hasTime recurs first',
    'labelledOther labelledStart farFromCommonest unlikelyYear bare inSentence besideAmount laterPage',
  ),
  total: priors(
    `labelledTotal labelledFinal labelledExactly labelledLoosely labelledPaid labelledPrice lastTotal largest recurs sumOfLines
    gross settled rounded typeSize hasCurrency`,
    `labelledPart summand reduced net tax unsettled tendered unrounded belowSubtotal noCents lacksCents mended neverLast inTable
    unsureDigit inSentence suggested zero`,
  ),
};
