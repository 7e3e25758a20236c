// What the headings of columns, the fields of a list and the labels of sums mean. Only whole words match.
import { folded } from '../../text/folded.ts';

/** The first role that has a word of the heading counts, so "Unit price" is no `price`, and "Total VAT" no `amount`. */
const ROLES = {
  debit: `paid out, money out, out, debit, debits, withdrawal, withdrawals, withdrawn, soll, belastung, ausgang, ausgaben,
    abgang, af, cargo, cargos, debe, uscite, dare, obciazenia, uttag`,
  credit: `paid in, money in, credit, credits, deposit, deposits, haben, gutschrift, eingang, einnahmen, zugang, bij,
    abono, abonos, haber, entrate, avere, uznania, insattning`,
  balance: 'balance, saldo, solde, kontostand, 残高, 余额',
  date: 'date, datum, day, posted, buchungstag, buchung, valuta, fecha, data, dato, 日付, 日期',
  unitPrice: `unit price, unit cost, price per, per unit, each, rate, u price, u p, einzelpreis, e preis, ep, stuckpreis,
    per stuk, stukprijs, unitaire, p u, pu, unitario, jednostkowa, 単価, 单价`,
  quantity: `quantity, qty, count, units, hours, pcs, menge, anzahl, anz, stk, stuck, quantite, qte, aantal, cantidad,
    cant, uds, quantita, ilosc, antal, 数量`,
  discount: 'discount, disc, rabatt, remise, korting, descuento, dto, sconto',
  amount: `amount, amt, total, subtotal, sum, value, betrag, zeilenbetrag, gesamt, gesamtpreis, summe, umsatz, montant,
    bedrag, totaal, importe, importo, totale, wartosc, kwota, belopp, summa, 金額, 金额`,
  price: 'price, cost, fee, charge, preis, prix, prijs, precio, prezzo, preco, cena, pris',
  tax: 'tax, vat, gst, mwst, ust, steuer, tva, btw, iva, moms',
  code: 'code, sku, ref, reference, no, nr, number, pos, artikelnummer',
  description: `description, desc, details, item, items, name, product, article, service, particulars, narrative, payee,
    transaction, beschreibung, bezeichnung, artikel, leistung, verwendungszweck, buchungstext, designation, libelle,
    omschrijving, descripcion, concepto, descrizione, nazwa, opis, 品名, 摘要`,
};

const LABELS = {
  /** What an earlier page or period left. */
  carried: `brought forward, carried forward, opening balance, closing balance, previous balance, new balance, balance,
    ubertrag, saldo, alter kontostand, neuer kontostand, anfangssaldo, endsaldo, a reporter, solde, suma y sigue`,
  tax: `tax, taxes, vat, gst, hst, sst, mwst, ust, steuer, umsatzsteuer, mehrwertsteuer, tva, btw, iva, moms, ptu, dph,
    pdv, podatek, podatku, 消費税`,
  sum: `total, totals, subtotal, subtota, ttl, tl, sum, amount, amt, due, payable, to pay, summe, zwischensumme, gesamt, gesamtbetrag,
    gesamtsumme, rechnungsbetrag, endbetrag, nettobetrag, netto, brutto, zu zahlen, a payer, totaal, subtotaal, te betalen,
    totale, subtotale, imponibile, base imponible, a pagar, suma, razem, do zaplaty, summa, totalt, att betala, celkem,
    ukupno, viso, jumlah, итого, 合計, 合计, 小計, 小计`,
  payment: `cash, change, card, visa, mastercard, paid, payment, tender, tendered, bar, gegeben, ruckgeld, kartenzahlung,
    especes, rendu, efectivo, cambio`,
  discount: 'discount, disc, coupon, voucher, savings, rabatt, nachlass, remise, korting, descuento, sconto',
  charge: `shipping, delivery, postage, freight, service, serv, tip, gratuity, rounding, round, versand, versandkosten,
    porto, trinkgeld, livraison, verzendkosten, envio`,
};

/** Words that may stand beside those of a label. With any other, it may be an item, such as "Total Care toothpaste". */
const FILLERS = `sub, grand, net, nett, gross, sales, sale, order, invoice, items, item, goods, for, this, the,
  of, your, on, at, and, before, after, with, without, incl, excl, inkl, exkl, zzgl, including, excluding, inclusive,
  exclusive, included, inclusief, exclusief, ohne, sous, ht, ttc, charge, adj, adjustment, rounded, kwota, page, eur, euro,
  usd, gbp, chf, pln, czk, sek, cad, rm, kr`;

export type Role = keyof typeof ROLES;
export type LabelKind = keyof typeof LABELS;

const entriesOf = (list: string): string[] => list.split(/,\s+/).map(wordsIn);
const [roles, labels] = [lexicon(ROLES), lexicon(LABELS)];
const known = new Set([FILLERS, ...Object.values(LABELS)].flatMap(entriesOf).flatMap((entry) => entry.split(' ')));

function lexicon<Key extends string>(lists: Record<Key, string>): (words: string) => Key[] {
  const entries = Object.entries<string>(lists).map(([key, list]) => [key as Key, entriesOf(list)] as const);
  return (words) => entries.flatMap(([key, all]) => (all.some((it) => ` ${words} `.includes(` ${it} `)) ? [key] : []));
}

/** `paidOut`, `paid_out` and `Paid out (€)` are all "paid out". */
export function wordsIn(text: string): string {
  return (folded(text.replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, ' ')).match(/\p{L}+/gu) ?? []).join(' ');
}

export function roleOf(heading: string): Role | undefined {
  const words = wordsIn(heading);
  if (words === 'in') return 'credit';
  const found = roles(words);
  // "VAT amount" and "VAT rate" are taxes, but "Amount incl. VAT" is not.
  const isTax = found.includes('tax') && !/\b(in[ck]l?|ex[ck]?l?|with|without|before|ohne|mit|hors|zzgl)/.test(words);
  return isTax ? 'tax' : found[0];
}

/** `isCertain`: the label has no other word. */
export function readLabel(label: string): { kind?: LabelKind; isCertain: boolean } {
  // OCR takes an l for a 1, and an O for a 0.
  const words = wordsIn(label.replace(/(?<=\p{L})0(?=\p{L})/gu, 'o'));
  const found = labels(words);
  const isTotalWithTax = found.includes('sum') && /\b(in[ck]l|ex[ck]l|with|before|after|ohne|zzgl)/.test(words);
  // "Total discount" and "Amount tendered" are no sums of the items.
  const [first, second] = found;
  const kind = isTotalWithTax || /balance due/.test(words) ? 'sum' : first === 'sum' && second ? second : first;
  return {
    kind,
    isCertain: kind !== undefined && words.split(' ').every((word) => word.length < 2 || known.has(word)),
  };
}
