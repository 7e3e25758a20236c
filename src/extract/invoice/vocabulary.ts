// The words of bills, by what they mean. Entries are whole words or phrases as `wordsOf` gives them, parted by commas.

export const AMOUNT_WORDS = {
  /** OCR knows only some Greek letters, and gives Latin ones for the others. */
  total: `total, totals, totaal, totale, totalt, totali, totl, ttl, tl, sum, summe, summa, suma, somme, gesamt, insgesamt,
    ukupno, skupaj, celkem, spolu, celkom, razem, toplam, osszesen, yhteensa, i alt, kokku, is viso, viso, kopa, jumlah,
    итого, всего, συνολο, σynoλo, σynoao, ynoao, zynono, eynono, 合计, 合計, 总计, 總計, 总额, 總額, 總數, 합계`,
  /** May be that of an item, or of a payment. */
  amount: 'amount, amt, betrag, bedrag, montant, importe, importo, import, belopp, belop, iznos, kwota, castka, valor',
  /** What is to be paid. */
  final: `grand total, payable, due, owed, owing, to pay, please pay, zu zahlen, zu bezahlen, endbetrag, endsumme, gesamtbetrag,
    rechnungsbetrag, rechnungssumme, zahlbetrag, a payer, ttc, te betalen, factuurbedrag, a pagar, da pagare, do zaplaty,
    att betala, at betale, a betale, za platiti, za placanje, sveukupno, k platbe, k uhrade, moketi, tasuda, maksettava,
    fizetendo, к оплате, πληρωτεο, 应付, 應付`,
  subtotal: `subtotal, sub total, sub ttl, subttl, sub tot, subtot, subtotaal, subtotale, zwischensumme, sous total,
    delsumma, mezisoucet, netto, nettoumsatz, neto, base, imponible, imponibile, taxable, osnovica, zaklad, 小计, 小計`,
  net: 'net, nett',
  gross: 'gross, brutto, bruto, brut',
  excluding:
    'ex, excl, exc, exclude, excluded, excluding, exclusive, exclusief, exkl, ohne, zzgl, before, without, hors, ht, sin',
  including: `inc, incl, inkl, include, included, includes, including, inclusive, inclusief, inklusive, incluido, inclus,
    with, w, after`,
  /** Of an earlier bill or page. */
  previous: 'previous, prior, last, brought forward, carried forward, ubertrag, vorig, vorige, precedent, anterior',
  rounded: 'rounded',
  rounding: 'round, rounding, rnd, adj, adjustment, rundung, arrondi, afronding, redondeo, avrundning, zaokrouhleni',
  count: 'qty, quantity, item, items, count, number of, pcs, point, points, pts, anzahl, menge, aantal, punkte, guests',
  change: `change, chng, ruckgeld, rueckgeld, wechselgeld, zuruck, rendu, monnaie, wisselgeld, terug, cambio, devolucion, resto,
    troco, tillbaka, vaxel, reszta, vraceno, povrat, graza, tagasi, baki, ρεστα, 找零, 找續`,
  balance: 'balance, saldo, solde',
  tip: 'tip, tips, gratuity, trinkgeld, pourboire, fooi, propina, mancia, gorjeta, dricks, napiwek, spropitne, napojnica',
  discount: `discount, discounts, disc, saving, savings, saved, coupon, rabatt, rabat, nachlass, remise, rabais, korting,
    descuento, desconto, sconto, sleva, popust, nuolaida`,
  tax: `tax, taxes, taxe, gst, sst, hst, pst, qst, tps, tvq, vat, mwst, mw st, ust, steuer, umsatzsteuer, mehrwertsteuer,
    tva, btw, iva, igic, impuesto, impuestos, imposta, moms, mva, alv, ptu, podatek, podatku, dph, pdv, ddv, porez, pvm,
    pvn, kaibemaks, afa, kdv, ндс, φπα, 税, 稅`,
  shipping: `shipping, delivery, postage, freight, carriage, versand, versandkosten, porto, livraison, frais de port,
    verzending, verzendkosten, envio, spedizione, frakt, dostawa, doprava`,
  service: 'service, serv, svc, svr, servicio, servizio',
  paid: `paid, payment, payments, tender, tendered, received, purchase, cash, card, credit, debit, visa, master, mastercard,
    mc, maestro, amex, ec, girocard, pin, bar, bargeld, gegeben, bezahlt, zahlung, karte, karten, kreditkarte, especes,
    carte, cb, regle, paye, paiement, contant, betaald, betaling, efectivo, tarjeta, entregado, contanti, dinheiro, kort,
    kontant, kop, karta, gotowka, hotovost, kartica, gotovina, kaart, grynais, tunai, μετρητα, 現金, 现金`,
  /** A ticket has one of these, and no total. */
  price: `price, fare, fee, toll, cost, charge, charged, spent, preis, fahrpreis, gebuhr, entgelt, maut, prix, tarif, tarief, tariff,
    prijs, precio, pvp, tarifa, prezzo, preco, pris, cena, cijena, kaina, hind, τιμη`,
  suggestion: 'suggested, suggestion, suggestions, recommended, guide, calculated',
  /** After a word for tax, the heading of a table in which "total" sums up the tax and not the bill. */
  summary: 'summary, analysis, breakdown, code, detail, details',
  /** Words that add nothing to a label. */
  filler: `the, of, to, for, your, you, in, de, du, des, a, sale, sales, order, invoice, bill, value, euro, euros, eur,
    kn, kuna, kc, ft, usd, rm`,
};

export const DATE_WORDS = {
  due: `due, pay by, payable, deadline, limite, fallig, falligkeit, falligkeitsdatum, zahlungsziel, zahlbar, echeance,
    vervaldatum, vencimiento, vencimento, scadenza, forfallodatum, termin platnosci, splatnosti`,
  other: `order, bestelldatum, bestellung, commande, besteldatum, orderdatum, delivery, delivered, lieferdatum, lieferung,
    livraison, ship, shipped, shipping, exp, expiry, expires, expire, expiration, valid, gultig bis, until, through, thru,
    ends, period, birth, born, to, bis, du, au, refund`,
  /** Of a stay or a hire, which is billed at its end. */
  start: 'entry, check in, arrival, arrive, anreise, arrivee, llegada, start, from',
  end: 'check out, departure, depart, abreise, salida, end, return, returned',
  issued: `date, dated, datum, rechnungsdatum, belegdatum, factuurdatum, dt, issue, issued, day, when, purchased, fecha,
    data, dato, kuupaev, tarikh, 日期`,
};

/** Whole labels. Each may end in a word for "number". */
export const REFERENCE_LABELS = {
  'document-number': `invoice, tax invoice, inv, receipt, bill, doc, document, rechnung, rechnungs, rechnungsnummer, beleg,
    belegnummer, factuur, factuurnummer, facture, factura, numero de facture, n de facture, no de facture, numero de factura`,
  phone: 'tel, telephone, telefon, phone, ph',
};
export const NUMBER_WORDS = 'no, nr, num, number, nummer, numero, id, ref, n';

/** Whole labels. Each may end in "name". */
export const PARTY_LABELS = {
  customer: `bill to, billed to, sold to, ship to, invoice to, deliver to, delivered to, billing address, shipping address,
    delivery address, rechnungsadresse, rechnungsanschrift, rechnungsempfanger, lieferadresse, lieferanschrift,
    adresse de facturation, adresse de livraison, factuuradres, afleveradres, facturar a, factura a, attn, to, customer,
    client, buyer, guest, kunde, gast, klant, cliente`,
  seller: `seller, vendor, company, merchant, store, shop, supplier, business, issuer, retailer, restaurant, payee, biller,
    provider, service provider, sender, organisation, organization, firm, from, sold by, issued by, billed by, firma,
    handler, verkaufer, lieferant, aussteller, geschaft, laden, unternehmen, fournisseur, vendeur, magasin, societe,
    entreprise, leverancier, bedrijf, winkel, proveedor, vendedor, empresa, tienda, fornitore, negozio`,
};

/** The words of a letterhead, which tell a seller's name from the lines around it. */
export const HEAD_WORDS = {
  /** What kind of paper it is. */
  title: `invoice, receipt, bill, ticket, check, statement, folio, voucher, copy, duplicate, reprint, original, customer,
    cardholder, tax, cash, sale, sales, purchase, official, simplified, pro forma, proforma, credit note, rechnung, quittung,
    beleg, bon, kassenbon, kunden, kopie, zwischen, bewirtung, bewirtungs, fahrkarte, fahrschein, karte, facture, recu,
    addition, vente, client, caisse, billet, factuur, kassabon, kopie, factura, simplificada, recibo, entrada, billete, copia,
    fattura, scontrino, ricevuta, kvitto, kvittering, faktura, biljett, paragon, fiskalny, rachunek, uctenka, doklad, danovy,
    jizdenka, racun, kvitas, bilietas, saskaita, arve, kviitung, mietvertrag, agreement, confirmation, bestatigung, pilet`,
  /** What a till or a form prints on any bill. */
  form: `order, number, no, nr, table, guest, guests, server, cashier, host, operator, manager, staff, served, register, till,
    terminal, pos, date, time, page, room, qty, description, item, items, price, total, subtotal, amount, card, debit,
    credit, mastercard, visa, payment, approved, contactless, dine in, eat in, take away, takeaway, take out, to go, here,
    adult, single, valid, open, hours, tel, phone, telephone, fax, email, mail, vat, gst, reg, id, tisch, kasse, kellner,
    bediener, bediente, datum, uhrzeit, seite, nummer, bestell, artikel, summe, telefon, steuer, ust, uid, inh, inhaber,
    offnungszeiten, filiale, eur, euro, commande, serveur, tafel, kassa, mesa, fecha, pedido, cif, nif, telf, oib, nip, org,
    transaction, transaccion, electronica, purchases, regular, passenger, valid, geldig, gultig, klasse, class, aantal,
    omschrijving, prijs, bedrag, menge, preis, precio, importe, descripcion, bezeichnung, chk, tbl, name, address, adresa, de caisse,
    im haus, ausser haus, sur place, a emporter, shipping, method, tfno, agente, master, supplied by, powered by, mr, mrs, ms, herr, herrn, frau`,
  /** Words of a sentence, such as a greeting or a slogan. */
  sentence: `thank, thanks, welcome, please, you, your, we, our, us, is, are, for, with, this, not, visit, enjoy, have, get, free,
    survey, feedback, rewards, careers, win, how, now, join, since, danke, dank, vielen, willkommen, herzlich, bitte, wir, sie, ihr, ihre, ihren, ich, fur, ist,
    hier, seit, das, merci, bienvenue, vous, votre, nous, pour, depuis, bedankt, welkom, uw, voor, gracias, bienvenido, su,
    por, grazie, obrigado, tack, valkommen, dziekujemy, dekujeme, hvala`,
  trade: `restaurant, restaurante, ristorante, restoran, restauracja, restaurace, cafe, caffe, coffee, bar, pub, bistro,
    brasserie, grill, diner, kitchen, pizzeria, pizza, burger, burgers, steakhouse, sushi, bakery, backerei, patisserie,
    boulangerie, deli, food, foods, brewery, brauhaus, gasthaus, hotel, hotels, inn, hostel, resort, store, stores, shop,
    market, markt, supermarket, mart, pharmacy, apotheke, apotek, farmacia, hardware, books, book, stationery, museum,
    museo, musee, taxi, cab, parking, parkhaus, tankstelle, transport, enterprise, enterprises, trading, company, co, sons,
    brothers, service, services, supply, supplies, group, centre, center, industries, holding, holdings, marketing, retail,
    gaststatte, steak, haus, pasta, cuisine, spezialitaten, lounge, asia, asian, china, chinese, indian, irish, italian, japanese,
    korean, mexican, thai`,
  street: `street, st, road, rd, avenue, ave, av, boulevard, blvd, lane, drive, way, parkway, highway, hwy, square, suite,
    floor, unit, level, lot, po box, jalan, jln, taman, str, strasse, platz, allee, weg, rue, quai, place, route, calle,
    carrer, avenida, avda, plaza, paseo, via, piazza, rua, ul, ulica, trg, cesta, namesti`,
  article: 'the, and, of, at, der, die, und, am, le, la, les, de, du, et, el, het, op',
  /** Where a branch is, and seldom its name. */
  site: 'airport, flughafen, aeropuerto, station, bahnhof, hauptbahnhof, hbf, mall, terminal, gate, branch, visitor, centro comercial',
};

/** A title may be a compound, such as "Gastrechnung". */
export const TITLE_ENDINGS =
  'beleg, rechnung, quittung, schein, ticket, factuur, kvitto, faktura, 收据, 收據, 发票, 發票, 小票, 单, 單, 領収書, 領収証';

/** A street's name is one word in these languages. */
export const STREET_ENDINGS =
  'strasse, str, platz, allee, weg, gasse, damm, ring, straat, plein, laan, gracht, kade, gatan, vagen, gade, vej, katu';

/** In any case, with or without their dots. */
export const LEGAL_FORMS = `sdn bhd, son bhd, sdn 8hd, sdn bho, sdn, bhd, berhad, s/b, pte ltd, pty ltd, pvt ltd, private limited, co ltd, ltd, limited, llc,
  llp, plc, plt, inc, corp, corporation, gmbh & co kg, gmbh, mbh, & co kg, ohg, gbr, e.k, sarl, s.a.r.l, s.a.s, s.r.l, s.p.a,
  ltda, sp z o o, spol s r o, s.r.o, d.o.o, d.d, a.s, b.v, n.v, s.a.u, s.l.u, s.a, s.l, s.c`;
/** Without their capitals these are common words. */
export const SHORT_LEGAL_FORMS = 'AG, KG, UG, SE, BV, NV, SA, SAS, SL, SLU, SRL, AB, AS, Oy, OÜ, ApS, SB';

/** What a greeting says just before the seller's name. */
export const BEFORE_NAME = `welcome to, shopping at, dining at, eating at, staying at, dining with, shopping with, visiting,
  choosing, for flying, for riding, operated by, owned by, owner by, managed by, issued by, trading as, willkommen bei, willkommen im,
  willkommen in der, einkauf bei, besuch bei, besuch im, bienvenue chez, bienvenue au, bienvenue a, welkom bij, bezoek aan,
  ausgegeben durch, bienvenido a, bienvenidos a, valkommen till`;

/** Hosts of anybody's mail or page. */
export const SHARED_HOSTS = 'gmail, hotmail, yahoo, outlook, gmx, web, t-online, facebook, instagram, twitter, google';

export function entriesOf(list: string): string[] {
  return list.split(',').map((entry) => entry.trim());
}
