// What the labels of a bill mean, and the names of fields. Both are read by the same rules, so `amount due` finds `Totaal`.
import { distance } from 'fastest-levenshtein';
import { folded } from '../text/folded.ts';

export type AmountMeaning =
  /** What is to be paid, by a label that can mean nothing else. */
  | 'final'
  | 'total'
  /** A total before tax, a discount or rounding. */
  | 'subtotal'
  | 'rounding'
  | 'count'
  | 'change'
  | 'tip'
  | 'discount'
  | 'tax'
  | 'shipping'
  | 'service'
  | 'paid';

export type DateMeaning = 'issued' | 'due' | 'other';
export type TextMeaning = 'seller' | 'customer' | 'document-number' | 'phone';

const TAX = 'tax|taxes|gst|sst|hst|vat|mwst|ust|umsatzsteuer|mehrwertsteuer|tva|btw|iva|moms';
const TOTAL = String.raw`totaa?l|\b(ttl|tl|tot|sum|summ?a|somme|ukupno|celkem|toplam|osszesen|yhteensa|i alt|amount|amt|jumlah|razem|importe|importo)\b|gesamt|summe|betrag|bedrag|montant|合计|合計|总计|总额|итого`;
const PAYMENT = String.raw`\b(cash|paid|payments?|tender(ed)?|received|visa|master(card)?|amex|card|credit|debit|bar|gegeben|bezahlt|especes?|carte|regle|contant|efectivo|tarjeta|tunai)\b`;

/** The first that matches counts. */
const AMOUNTS: [AmountMeaning, string][] = [
  ['subtotal', 'sub ?(tot|ttl)|zwischensumme|sous total|netto|base imponible|imponibile|小计|小計|taxable'],
  [
    'subtotal',
    String.raw`\b(excl?|exclu\w+|exkl|ohne|zzgl|before|without|hors|ht)\b|excl(uding|usive)|^net( amount)?$`,
  ],
  ['final', `(${TOTAL}).*(rounded|after)|round(ed|ing)? ?(${TOTAL})`],
  ['rounding', String.raw`round|\b(rnd|adj)|rundung|arrondi|afrond|redondeo`],
  ['count', String.raw`\b(qty|quantity|items?|count|pcs|points?|pts|anzahl|menge|aantal)\b`],
  ['change', String.raw`\bchange\b|^(cash )?balance$|ruckgeld|zuruck|rendu|wisselgeld|cambio|\bresto\b|\bbaki\b|找零`],
  ['tip', String.raw`\b(tips?|gratuity|fooi|mancia)\b|trinkgeld|pourboire|propina|gorjeta`],
  ['discount', String.raw`discount|\bdisc\b|saving|\bsaved\b|coupon|rabatt?|remise|korting|descuento|sconto`],
  ['final', String.raw`(${TOTAL}).*(\b(inc|incl|inkl|with|ttc)\b|inclu|\bw (${TAX}))`],
  ['tax', String.raw`^(?!.*(service|shipping).*\binc).*(\b(${TAX})\b|steuer)`],
  [
    'final',
    String.raw`grand|payable|\b(due|owed|owing|to pay|zu zahlen|a payer|te betalen|a pagar|da pagare|do zaplaty|att betala|ttc)\b|(end|gesamt|rechnungs|zahl|factuur)(betrag|bedrag)|应付`,
  ],
  ['shipping', 'shipping|delivery|postage|freight|versand|porto|livraison|verzend|envio'],
  ['service', String.raw`\b(service|serv|svc|svr)\b`],
  ['paid', PAYMENT],
  ['total', `${TOTAL}|^nett?\\b|brutto|^gross$`],
];

const DATES: [DateMeaning, string][] = [
  ['due', String.raw`\b(due|pay by|payable|deadline|limite)\b|fallig|zahlungsziel|echeance|verval|vencim|scadenza`],
  [
    'other',
    String.raw`order|bestell|commande|deliver|liefer|livraison|ship|expir|valid|until|period|print|entry|check ?(in|out)|birth|born|start|\b(end|from|to|du|au)$`,
  ],
  ['issued', String.raw`date|datum|\b(dt|issued?|day|when|purchased|fecha|data|tarikh)\b|日期`],
];

const NUMBER = '(no|nr|num|number|nummer|numero|id|ref|n)';
const TEXTS: [TextMeaning, string][] = [
  [
    'document-number',
    `^(tax )?(invoice|inv|receipt|bill|doc|document|rechnungs?|beleg|factuur|factur[ea]) ?${NUMBER}?$|^${NUMBER} de (factura|facture)$`,
  ],
  ['phone', `^(tel|telephone|telefon|phone|ph)( ${NUMBER})?$`],
  [
    'customer',
    '^((bill(ed)?|sold|ship|invoice|deliver(ed)?) to|(billing|shipping|delivery) address|(rechnungs|liefer)(adresse|anschrift|empfanger)|adresse de (facturation|livraison)|(factuur|aflever)adres|facturar? a|attn|to$|(customer|client|buyer|kunde|klant|cliente)( name)?$)',
  ],
  [
    'seller',
    '^(name of (the )?)?(seller|vendor|company|merchant|store|shop|supplier|business|issuer|retailer|restaurant|payee|biller|provider|service provider|sender|organi[sz]ation|firm|from|(sold|issued|billed) by|firma|handler|verkaufer|lieferant|aussteller|geschaft|laden|unternehmen|fournisseur|vendeur|magasin|societe|entreprise|leverancier|bedrijf|winkel|proveedor|vendedor|empresa|tienda|fornitore|negozio)( ?name)?$',
  ],
];

/** A reader gets a letter of these wrong now and then. */
const KEY_WORDS = 'total subtotal amount payable rounding discount inclusive exclusive summary invoice cashier'.split(
  ' ',
);

/** A label or a field's name as plain words: `TO1AL (RM):` is "total rm", and `grandTotal` is "grand total". */
export function wordsOf(label: string): string {
  const spaced = label.replace(/(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ').replace(/(?<=\b\p{L})\.(?=\p{L}\b)/gu, '');
  const words = folded(spaced).match(/\p{L}(?:[\p{L}\d]*\p{L})?/gu) ?? [];
  const mended = (word: string): string | undefined =>
    word.length > 4 ? KEY_WORDS.find((key) => Math.abs(key.length - word.length) < 2 && distance(key, word) < 2) : word;
  return words.map((word) => mended(word) ?? word).join(' ');
}

function classifier<Meaning>(rules: [Meaning, string][]): (words: string) => Meaning | undefined {
  const patterns = rules.map(([meaning, pattern]) => ({ meaning, pattern: new RegExp(pattern, 'u') }));
  return (words) => patterns.find(({ pattern }) => pattern.test(words))?.meaning;
}

export const amountMeaning: (words: string) => AmountMeaning | undefined = classifier(AMOUNTS);
export const dateMeaning: (words: string) => DateMeaning | undefined = classifier(DATES);
export const textMeaning: (words: string) => TextMeaning | undefined = classifier(TEXTS);

/** Under such a heading, "total" sums up the tax and not the bill. */
export const TAX_TABLE: RegExp = new RegExp(String.raw`\b(${TAX}) ?(summary|analysis|breakdown|code|details)`);

/** Whether a label has all the words of a field's name. A word may be shortened, or a part of a compound. */
export function hasWordsOf(name: string, label: string): boolean {
  const words = label.split(' ');
  const isIn = (wanted: string): boolean =>
    words.some(
      (word) => word === wanted || (wanted.length > 4 && (word.includes(wanted) || distance(word, wanted) < 2)),
    );
  return name !== '' && name.split(' ').every(isIn);
}
