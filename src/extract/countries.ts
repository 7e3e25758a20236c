// The countries that a document shows, by an address, a telephone number, a tax number or a currency.
import { getCountries, type MetadataJson, parsePhoneNumberFromString } from 'libphonenumber-js/core';
import phoneData from 'libphonenumber-js/min/metadata';
import { folded } from '../text/folded.ts';

const PHONES: MetadataJson = phoneData;
/** Stands for all countries of the euro. */
const EUROPE = 'EU';
const NAME_LANGUAGES = 'en de fr es it pt nl sv da nb fi pl cs hr'.split(' ');

const US_STATES =
  `AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK
  OR PA RI SC SD TN TX UT VT VA WA WV WI WY`.replace(/\s+/g, '|');
const US_STATE_NAMES =
  `Alabama,Alaska,Arizona,Arkansas,California,Colorado,Connecticut,Delaware,Florida,Georgia,Hawaii,Idaho,
  Illinois,Indiana,Iowa,Kansas,Kentucky,Louisiana,Maine,Maryland,Massachusetts,Michigan,Minnesota,Mississippi,Missouri,Montana,
  Nebraska,Nevada,Hampshire,Jersey,New Mexico,New York,Carolina,Dakota,Ohio,Oklahoma,Oregon,Pennsylvania,Rhode Island,Tennessee,
  Texas,Utah,Vermont,Virginia,Washington,Wisconsin,Wyoming`.replace(/,\s*/g, '|');

/** Forms of addresses, currencies and the labels of tax numbers. */
const SIGNS: [string, RegExp][] = [
  [
    'US',
    new RegExp(String.raw`\p{L}[.,]? ?,? ?\b(?:${US_STATES})\.?,? {0,2}\d{5}(?:-\d{4})?(?![\d-]| \p{Lu}\p{Ll})`, 'u'),
  ],
  ['US', new RegExp(String.raw`(?:${US_STATE_NAMES}),? \d{5}(?!\d)`, 'i')],
  ['US', /\p{L}, (?:FL|NJ|NV|NY|OH|TX)$/u],
  ['CA', /\b[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b|\b(?:HST|TVQ|QST)\b/],
  ['GB', /\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|£ ?\d+\.\d\d|\bGBP\b/],
  ['AU', /\b(?:NSW|VIC|QLD|TAS|ACT|WA|SA|NT),? \d{4}\b|\bABN\b\W{0,3}\d/],
  ['DE', /\bD-\d{5} \p{Lu}|\b(?:MwSt|USt(?=\W*(?:Id|Nr|\d))|Steuer-?n(?:ummer|r))\b/iu],
  ['FR', /\bSIRE[TN]\b/i],
  ['ES', /\b[CN]\.?I\.?F\b\W{0,3}[A-Z]?-?\d{7}/],
  ['NL', /\b(?:KvK|BTW)\b.{0,12}\d/],
  ['HR', /\bOIB\b|\d ?(?:kn|HRK)\b/],
  ['IN', /\bGSTIN\b|₹|\bINR\b/],
  ['MY', /\bRM ?[\d,]+\.\d\d|\(RM\)|\bMYR\b|\bSDN\.? ?BHD\b/i],
  ['SE', /\d ?kr\b|\b(?:SEK|NOK|DKK)\b|\b(?:[Mm]oms|MOMS)\W*\d/],
  ['CH', /\bCHF\b/],
  ['PL', /\d ?zł|\bPLN\b/],
  ['CZ', /Kč|\bCZK\b/],
  ['GR', /\b[AΑ]\.?[ΦO0]\.?[MΜ]\W{0,3}\d{8}|ΑΦΜ/u],
  ['PH', /₱|\bVATable\b/i],
  ['BR', /\bR\$ ?\d|\bCNPJ\b/],
  [EUROPE, /€ ?\d|\d ?€|\bEUR\b|\d +E(?:uro|URO)\b|\bE(?:uro|URO)\W+\d+[.,]\d\d/],
];
/** A VAT number or an IBAN starts with its country. */
const TAX_NUMBER = /\b(?:VAT|TVA|IVA|UID|DI[CČ]|IBAN)\b.{0,16}?\b([A-Z]{2})U? ?\d[\d ]{7}/u;
/** An American firm may have one too, so it counts only where nothing else shows a country. */
const BARE_VAT_NUMBER = /\bVAT\W{0,2}(?:reg\w*\W{0,2})?(?:no|nr|number|id)\b\W{0,3}\d[\d ]{6}/i;
const INTERNATIONAL_PHONE = /\+ ?\d[\d ()./-]{7,18}\d/g;
const AMERICAN_PHONE = /(?<![\d-])(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}(?![\d-])/g;
/** The US and Canada share these. */
const TOLL_FREE = /^\(?8(\d)\1/;
/** The last word of an address. */
const AFTER_POSTCODE = /\d{4}.*?(?:, | - )([\p{L} ]{3,30})$/u;

/** As ISO codes. Where several countries share a sign, such as a currency, one of them stands for all. */
export function countriesIn(lines: string[]): Set<string> {
  const known: string[] = getCountries(PHONES);
  const countries = lines.flatMap((text, i) => [
    ...SIGNS.flatMap(([country, sign]) => (sign.test(text) ? country : [])),
    ...known.filter((country) => country === TAX_NUMBER.exec(text)?.[1]),
    ...phoneCountries(text),
    ...namedCountry(AFTER_POSTCODE.exec(text)?.[1] ?? (/\d{4}/.test(lines[i - 1] ?? '') ? text : '')),
  ]);
  return new Set(!countries.length && lines.some((text) => BARE_VAT_NUMBER.test(text)) ? [EUROPE] : countries);
}

function phoneCountries(text: string): string[] {
  const american = (text.match(AMERICAN_PHONE) ?? []).filter((it) => !TOLL_FREE.test(it)).map((it) => `+1${it}`);
  return [...(text.match(INTERNATIONAL_PHONE) ?? []), ...american].flatMap((written) => {
    const phone = parsePhoneNumberFromString(written, PHONES);
    return (phone?.isValid() && phone.country) || [];
  });
}

/** Made when it is first needed, which takes some milliseconds. */
let countriesByName: Map<string, string> | undefined;

function namedCountry(text: string): string[] {
  if (!/^[\p{L} ]{3,30}$/u.test(text)) return [];
  countriesByName ??= new Map([
    ['usa', 'US'],
    ...NAME_LANGUAGES.flatMap((language) => {
      const names = new Intl.DisplayNames(language, { type: 'region' });
      return getCountries(PHONES).map((code): [string, string] => [folded(names.of(code) ?? code), code]);
    }),
  ]);
  const country = countriesByName.get(folded(text.trim()));
  return country ? [country] : [];
}
