// Card numbers and IBANs. Their check digits tell them from other numbers, and a label makes up for a misread digit.
import { countrySpecs } from 'ibantools';
import { lead, type Secret } from './secret.ts';

const DIGIT_LIKE: Record<string, string> = { O: '0', o: '0', D: '0', I: '1', l: '1', Z: '2', S: '5', B: '8' };
const LETTER_LIKE: Record<string, string> = { 0: 'O', 1: 'I', l: 'I', 2: 'Z', 5: 'S', 8: 'B' };

const CARD_START = /(?<!(?<!\\)[A-Za-z]|\d\.?|[\da-f]{4}-)[2-6][\dOoIlSB]{1,18}|(?<=[a-z]{3})[2-6]\d{3}(?= \d{4})/g;
const CARD_GROUP = /(?: {1,2}|[-.\t]|[ -]?(?:\r?\n|\v))([\dOoIlSB]{1,18})(?![A-Za-z\d])/y;
/** Visa, Mastercard and Mir, American Express, Diners, JCB, and Discover, UnionPay and Maestro. */
const ISSUED = /^(?:4\d{15}(?:\d{3})?|(?:5\d|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|35\d{14}|6\d{15,18})$/;
/** After how many digits a card's number is printed with a gap. */
const CARD_GAPS = [4, 8, 10, 12, 16];
const CARD_LABEL = /(?<!\[masked )(?:card|visa|amex|karte\w*|carte|tarjeta)(?:[ _]?(?:number|no\.?|#))?\W{0,6}$/i;

const IBAN_START = /(?<![A-Z\d])[A-Z][A-Zl01]\v?[\dOIlSB]\v?[\dOIlSB]|\b[a-z]{2}\d\d/g;
const IBAN_SIGN = /(?:[ -]| ?(?:\r?\n|\v))?([A-Za-z\d])/y;
const IBAN_LABEL = /(?<!\[masked )(?:[Il1]BAN|account|konto)\W{0,6}$/i;

export function* cards(text: string): Iterable<Secret> {
  let done = 0;
  for (const { index: start, 0: first } of text.matchAll(CARD_START)) {
    if (start < done) continue;
    const end = endOfCard(text, start, first);
    if (end) yield { kind: 'card', start, end };
    done = end ?? done;
  }
}

function endOfCard(text: string, start: number, first: string): number | undefined {
  const isLabelled = (): boolean => CARD_LABEL.test(lead(text, start));
  let [digits, end] = [first, start + first.length];
  while (digits.length <= 19) {
    const number = digits.replace(/\D/g, (letter) => DIGIT_LIKE[letter] ?? letter);
    if (number.length >= 14 && !/^[A-Za-z\d]/.test(text.slice(end, end + 1))) {
      // Numbers in a table's cells, or one under another, pass the check one time in ten.
      const isOnePiece = !/\t|[\n\v].*[\n\v]/s.test(text.slice(start, end)) && !endsInOtherNumber(text, start, end);
      const isValid = ISSUED.test(number) && passesLuhn(number);
      const isWhole = number.length >= 15 && !/^[ -]\d{1,3}(?![\d/])/.test(text.slice(end, end + 5));
      if (isValid ? isOnePiece || isLabelled() : isWhole && isLabelled()) return end;
    }
    CARD_GROUP.lastIndex = end;
    const [matched, group] = CARD_GROUP.exec(text) ?? [];
    if (!matched || !(CARD_GAPS.includes(digits.length) || matched.includes('\v') || isLabelled())) return undefined;
    [digits, end] = [digits + group, end + matched.length];
  }
  return undefined;
}

/** Its last line is the start of a longer number, so the lines are two numbers and not one that wraps. */
function endsInOtherNumber(text: string, start: number, end: number): boolean {
  return /[\n\v]/.test(text.slice(start, end)) && /^[ -]\d{4}\b(?![-./])/.test(text.slice(end, end + 6));
}

function passesLuhn(number: string): boolean {
  const terms = [...number].reverse().map((digit, i) => Number(i % 2 ? '0246813579'[Number(digit)] : digit));
  return terms.reduce((sum, term) => sum + term) % 10 === 0;
}

export function* ibans(text: string): Iterable<Secret> {
  for (const { index: start, 0: head } of text.matchAll(IBAN_START)) {
    const country = head.slice(0, 2).replace(/(?<=[A-Z])[l01]/, (sign) => LETTER_LIKE[sign] ?? sign);
    const length = countrySpecs[country.toUpperCase()]?.chars;
    if (!length) continue;
    let [iban, end] = [country + head.slice(2).replaceAll('\v', ''), start + head.length];
    IBAN_SIGN.lastIndex = end;
    for (let sign = IBAN_SIGN.exec(text); sign && iban.length < length; sign = IBAN_SIGN.exec(text)) {
      [iban, end] = [iban + sign[1], IBAN_SIGN.lastIndex];
    }
    if (iban.length < length - 1 || iban.replace(/\D/g, '').length < length / 3) continue;
    // OCR may have dropped the space before the next word.
    const isWhole = iban.length === length && !(/^[A-Z]/.test(head) ? /[A-Z\d]/ : /\w/).test(text[end] ?? '');
    const isValid = isWhole && readingsOf(iban).some(passesMod97);
    if (isValid || IBAN_LABEL.test(lead(text, start))) {
      yield { kind: 'iban', start, end: end + text.slice(end, end + 3).search(/\D|$/) };
    }
  }
}

/** As it was read, with all look-alikes as digits, and with the bank's code as letters. */
function readingsOf(iban: string): string[] {
  const swapped = (part: string, table: Record<string, string>): string => part.replace(/./g, (it) => table[it] ?? it);
  const [head, bank, rest] = [
    iban.slice(0, 2) + swapped(iban.slice(2, 4), DIGIT_LIKE),
    iban.slice(4, 8),
    iban.slice(8),
  ];
  const banks = [bank, swapped(bank, DIGIT_LIKE), swapped(bank, LETTER_LIKE)];
  return [iban, ...banks.map((code) => head + code + swapped(rest, DIGIT_LIKE))];
}

function passesMod97(iban: string): boolean {
  const digits = [...iban.slice(4), ...iban.slice(0, 4)].map((sign) => Number.parseInt(sign, 36)).join('');
  return BigInt(digits) % 97n === 1n;
}
