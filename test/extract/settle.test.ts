// What the text settles for a small model, and what it takes back from that model's answer.
import { describe, expect, test } from 'vitest';
import { checkAnswer } from '../../src/extract/decide.ts';
import { followText } from '../../src/extract/follow.ts';
import { proposedFields, settle as settleField } from '../../src/extract/settle.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { typedDocument } from '../support/print.ts';

const settle = (print, fields, unsure = undefined) =>
  Object.fromEntries(
    [...proposedFields(schemaOfFields(fields), [typedDocument(print, { fromPixels: true, unsure })])].map(
      ([key, it]) => [key, settleField(it)],
    ),
  );
const valuesOf = (print, fields, unsure = undefined) =>
  Object.fromEntries(Object.entries(settle(print, fields, unsure)).map(([name, { value }]) => [name, value]));

test.for([
  ['what is left after change', 'Total    9.00\nTotal due    8.10\nCash    10.00\nChange    1.90', 8.1],
  ['the rounded sum', 'Total    9.02\nRounding    -0.02\nTotal    9.00', 9],
  [
    'the rounded sum, though the other recurs',
    'Soup    8.22\nSubtotal    8.22\nTotal    8.22\nRounding    -0.02\nTotal    8.20',
    8.2,
  ],
  ['not that of the tax table', 'Total    10.60\nGST summary\nTotal    10.00    0.60', 10.6],
  ['a misread label', 'Subtotal    7.00\nTO1AL    7.49', 7.49],
  ['on a later page', 'Subtotal    30.00\fVAT    4.73\nTotal EUR    34,73', 34.73],
  ['what a ticket says was paid', 'Parkhaus Nord\nbezahlt    4,50 EUR', 4.5],
  ["a ticket's one price", 'City Transit\nSingle fare\nPrice    2.80', 2.8],
  ['under a short label', 'Net    9.99\nTOTL    10.94\nCASH    11.00\nCHNG    .06', 10.94],
  ['no telephone number', 'Importe:    5,80\nIVA incluido\n900 46 10 46', 5.8],
  ['the total, and not a bare amount', 'Amount    40.00\nTotal    32.00', 32],
])('the total is %s', ([, print, total]) => {
  expect(valuesOf(print, 'total:number')).toEqual({ total });
});

test.for([
  ['Harbour Books Ltd', 'Thank you\nHarbour Books Ltd (20931-X)\n12 Quay Street'],
  ['Table Rock Market', 'Table Rock Market\nNiagara Falls\nFresh Market Salad    6.50'],
  ['Nordlicht GmbH', 'Rechnungsadresse:\nKunde & Co. GmbH\n\nNordlicht GmbH\nHafenweg 3'],
  ['Atelier Roux SARL', 'Adresse de facturation\nDupont SARL\n\nAtelier Roux SARL\n3 rue du Port'],
  ['Hotel Nordlicht', 'Hotel Nordlicht - Hafenweg 3 - 24103 Kiel\nKunz Beratung GmbH\nRingstrasse 14\n10117 Berlin'],
  ['Mash Bar (West End)', 'Mash Bar (West\nEnd)\n91 Shandwick Road'],
  ['UAB "Baltas kiras"', 'UAB "Baltas kiras"\nPilies g. 4, Vilnius'],
  ['salt and pepper Kiel Mitte GmbH', 'salt and pepper Kiel Mitte GmbH\nHafenweg 3\n24103 Kiel'],
  ['Tram Lines S.A.', 'Tram Lines S.A. (TRALI S.A.)\n4 Mill Lane'],
  ['Flying Fish', 'F1ying Fish\n4 Mill Lane'],
  [null, 'Hafenweg 3\n24103 Kiel\nBAR-Betrag\nShip to'],
  ['The Butcher', 'The Butcher\nEnjoy Your Meal!\nTel 020 555 0100'],
  ['Blue Door Trading Ltd', 'Blue Door\nTrading Ltd\n4 Mill Lane'],
])('the seller is %s', ([vendor, head]) => {
  expect(valuesOf(`${head}\nTotal    6.50`, 'vendor')).toEqual({ vendor });
});

test('a bill has no tip unless it prints one, and its own date is not the day it is due', () => {
  const bill = 'Due date: 6 June 2014\nInvoice date: 7 May 2014\nTotal    21.40';
  expect(valuesOf(bill, 'date:date, due:date, tip:number')).toEqual({
    date: '2014-05-07',
    due: '2014-06-06',
    tip: null,
  });
  expect(valuesOf(`${bill}\nTrinkgeld    2,00`, 'tip:number')).toEqual({ tip: 2 });
});

test('a ticket without a total has no tip either', () => {
  expect(valuesOf('City Transit\nValid for 24 hours\n9687213105', 'tip:number')).toEqual({ tip: null });
});

test.for([
  'Tip Guide: 18%  5.40',
  'Suggested gratuity\n18% tip    5.40',
  '15% tip  4.50\n18% tip  5.40\n20% tip  6.00',
])('a suggestion is no tip: %j', (suggestion) => {
  expect(valuesOf(`Total    30.00\n${suggestion}`, 'tip:number')).toEqual({ tip: null });
});

test('a month with a zero for its O is read', () => {
  expect(valuesOf('14 0ct 18\nTotal    4.50', 'date:date')).toEqual({ date: '2018-10-14' });
});

test.for([
  ['SUN JUN 24 20:49:53 2018', '2018-06-24'],
  ['24 Jun 18 20:49:53 POS 2001', '2018-06-24'],
  ["20:57 #02 MAY.21'19 REG2", '2019-05-21'],
  ["Ju115'17 04:07PM", '2017-07-15'],
  ['Ju116:17 08:15PM', '2017-07-16'],
])("a till's %s is %s", ([line, date]) => {
  expect(valuesOf(`${line}\nTotal    4.50`, 'date:date')).toEqual({ date });
});

test('a word of a name keeps a letter that another word lacks', () => {
  const bill = 'Garden Palace\n4 Mill Lane\nTotal    4.50\nPlace your card here\nPlace orders by phone';
  expect(valuesOf(bill, 'vendor', ['Palace']).vendor).toBe('Garden Palace');
});

test('a date under a name that means nothing here is left to the model', () => {
  expect(settle('7 May 2014\nTotal    4.50', 'bought:date')).toEqual({});
});

test('a street is no rival to the name over it', () => {
  expect(settle('Parkhaus Nord\nRödingsmarkt 14\n20459 Hamburg\nTotal    4.50', 'vendor').vendor.doubt).toBeUndefined();
});

test('a total that the other amounts speak against is doubted', () => {
  expect(settle('Subtotal    71.00\nTotal    11.00', 'total:number').total.doubt).toEqual({ kind: 'below-subtotal' });
  expect(settle('Room    650.00\nAmount due    0.00', 'amount due:number')['amount due'].doubt).toEqual({
    kind: 'zero-total',
  });
});

test('a minus that may be a payment is doubted, even if the model reads the figure too', () => {
  const totalOf = (text) => proposedFields(schemaOfFields('total:number'), [typedDocument(text)]).get('total');
  const account = totalOf('Room    90.00\nTax    9.00\nBalance    0.00\nTotal    -99.00');
  expect(settleField(account, { value: 99 })).toEqual({ value: -99, doubt: { kind: 'maybe-payment' } });
  const refund = totalOf('Coat    -90.00\nTax    -9.00\nTotal    -99.00\nBalance    0.00');
  expect(settleField(refund)).toEqual({ value: -99 });
});

test('text that is no bill settles nothing', () => {
  expect(settle('Beware of the dog', 'vendor, total:number, date:date, animal')).toEqual({});
});

test("the model's name takes the printed spelling, its invented figure goes, and what it saw stays", () => {
  const fields = 'owner, weight:number, reference, animal, legs:integer';
  const said = { owner: 'Jon Smyth Junior', weight: 12.5, reference: 'AB-4471', animal: 'dog', legs: 4 };
  expect(followText(said, schemaOfFields(fields), [typedDocument('Kennel of John Smyth Junior')])).toEqual({
    ...said,
    owner: 'John Smyth Junior',
    weight: null,
    reference: null,
  });
});

describe('a label counts by its whole words', () => {
  test('Grande is not grand', () => {
    expect(settle('Grande latte    5.25\nDiscount    -1.00\nTotal    4.25', 'total:number')).toEqual({
      total: { value: 4.25 },
    });
  });

  test('Ground is not round', () => {
    const bill = 'Wool blanket    64.00\nGround shipping    8.00\nTotal    72.00';
    expect(valuesOf(bill, 'shipping:number, rounding:number')).toEqual({ shipping: 8, rounding: null });
  });

  test('a compound of known words is known', () => {
    expect(valuesOf('Brot    3,20\nSteuersumme    0,21\nGesamtsumme    3,20', 'tax:number')).toEqual({ tax: 0.21 });
  });
});

describe('in a language that the vocabulary lacks', () => {
  const BILL = 'Duka la Mama Asha\nChai    5.00\nMkate    7.00\nBei    12.00\nKodi 18%    2.16\nJumla    14.16';

  test('the sums find the total, and the tax, which is marked', () => {
    const { total, tax } = settle(BILL.replace('Jumla', 'Malipo'), 'total:number, tax:number');
    expect([total.value, tax]).toEqual([14.16, { value: 2.16, doubt: { kind: 'by-sums' } }]);
  });

  test('a null is marked where a line before the total may hold the value', () => {
    const bill = 'Subtotal    40.00\nGarraioa    6.50\nTotal    46.50';
    expect(settle(bill, 'shipping:number').shipping).toEqual({
      value: null,
      doubt: { kind: 'maybe-omitted', text: 'Garraioa 6.50' },
    });
  });
});

test('a Polish tax line is read', () => {
  const bill = 'Netto    81,30\nKwota podatku    18,70\nRazem    100,00';
  expect(valuesOf(bill, 'tax:number, total:number')).toEqual({ tax: 18.7, total: 100 });
});

test.for(['Amount no    815456', 'Serial    815456', '815456 £3.00'])('in "%s" is no total', (serial) => {
  expect(valuesOf(`Quay Car Park\nFee    3.00\n${serial}`, 'total:number')).toEqual({ total: 3 });
});

describe('a name', () => {
  const ADDRESS = '12 Quay Street\nFalmouth TR11 3HH\nTel 01326 555 019\nSoup    6.50\nTotal    6.50';
  /** The first `large` lines are set in type of twice the size. */
  const sellerOf = (head, large = 0, foot = '') => {
    const document = typedDocument(`${head}\n${ADDRESS}\n${foot}`, { fromPixels: true, large });
    return settleField(proposedFields(schemaOfFields('vendor'), [document]).get('vendor'));
  };

  test('that is a logo over two lines is whole', () => {
    expect(sellerOf('NORTH CAPE\nFUNICULAR', 2).value).toBe('NORTH CAPE FUNICULAR');
  });

  test.for(['Fresh for you every day', 'Vorab-Beleg', 'CUSTOMER COPY'])('is not "%s" above it', (line) => {
    expect(sellerOf(`${line}\nTern Bakery`).value).toBe('Tern Bakery');
  });

  test('does not take in a title that stands beside it', () => {
    expect(sellerOf('INVOICE.        Tern Bakery Ltd').value).toBe('Tern Bakery Ltd');
  });

  test('with a misread letter takes the spelling that is printed again', () => {
    expect(sellerOf('Blua Heron', 1, 'Thank you for visiting Blue Heron').value).toBe('Blue Heron');
  });

  test('is not a logo that OCR is unsure of, where plain type has a name', () => {
    const bill = `TRENBAX\nTern Bakery\n${ADDRESS}`;
    const document = typedDocument(bill, { fromPixels: true, large: 1, unsure: ['TRENBAX'] });
    expect(settleField(proposedFields(schemaOfFields('vendor'), [document]).get('vendor')).value).toBe('Tern Bakery');
  });

  test('is no rival to itself in a shorter form', () => {
    expect(sellerOf('TOM FINCH\nTom Finch Restaurant', 1)).toEqual({ value: expect.stringMatching(/^tom finch/i) });
  });
});

describe("the model's opinion", () => {
  const proposed = (text) => proposedFields(schemaOfFields('total:number'), [typedDocument(text)]).get('total');
  const UNSURE = proposed('Ferry to Tresco\nAdult    4.00\nChild    3.50\nVAT    0.00');
  const SURE = proposed('Subtotal    20.00\nVAT    1.40\nTotal    21.40\nCash    50.00');

  test('clears a doubt if it agrees', () => {
    expect(settleField(UNSURE).doubt).toBeDefined();
    expect(settleField(UNSURE, { value: 4 })).toEqual({ value: 4 });
  });

  test('is named beside the rules where it reads another printed value', () => {
    expect(settleField(SURE, { value: 50, confidence: 0.9 })).toEqual({
      value: 21.4,
      doubt: { kind: 'disputed', said: '50.00', text: '21.40' },
    });
  });

  test('puts no waiter in the place of the seller', () => {
    const bill = typedDocument('Harbour Books Ltd\n12 Quay Street\nAshley Marsh\nTotal    4.50');
    const seller = proposedFields(schemaOfFields('vendor'), [bill]).get('vendor');
    expect(seller.candidates.map(({ value }) => value)).toContain('Ashley Marsh');
    expect(settleField(seller, { value: 'Ashley Marsh', confidence: 0.9 })).toEqual({ value: 'Harbour Books Ltd' });
  });

  describe('of a seller in doubt', () => {
    const bill = typedDocument('Blue Heron\nQuay Side Cafe\nTotal    4.50\nAshley Marsh');
    const seller = proposedFields(schemaOfFields('vendor'), [bill]).get('vendor');
    const [best, rival] = [...new Set(seller.candidates.map(({ value }) => value))];
    const settled = (value, confidence) => settleField(seller, { value, confidence });

    test('clears the doubt if it reads the same name', () => {
      expect(seller.doubt).toBeDefined();
      expect(settled(`${best.toUpperCase()}.`, 0.9)).toEqual({ value: best });
    });

    test('takes another likely name, and names both', () => {
      expect(settled(`${rival}.`, 0.9)).toEqual({ value: rival, doubt: { kind: 'disputed', said: rival, text: best } });
    });

    test.for([
      ['a guess', best, 0.3],
      ['the trade alone', 'Cafe', 0.99],
      ['a name with another word before it', `Old ${best}`, 0.99],
      ['the waiter', 'Ashley Marsh', 0.99],
      ['a name that is not printed', 'Corner Stores', 0.99],
    ])('changes nothing with %s', ([, value, confidence]) => {
      expect(settled(value, confidence)).toEqual({ value: best, doubt: seller.doubt });
    });
  });

  test('mends a letter that OCR is unsure of, and keeps the mark', () => {
    const bill = typedDocument('HE WREN\nTotal    4.50', { fromPixels: true, unsure: ['HE'] });
    const seller = proposedFields(schemaOfFields('vendor'), [bill]).get('vendor');
    expect(settleField(seller, { value: 'THE WREN.', confidence: 0.9 })).toEqual({
      value: 'THE WREN',
      doubt: { kind: 'disputed', said: 'THE WREN', text: 'HE WREN' },
    });
  });

  test('counts for nothing if it is a guess, or is not printed', () => {
    expect(settleField(SURE, { value: 50, confidence: 0.1 })).toEqual({ value: 21.4 });
    expect(settleField(SURE, { value: 77, confidence: 0.9 })).toEqual({ value: 21.4 });
  });
});

test.for([
  ['sum', 'The amount before tax', 20],
  ['x', 'The total that was paid, not the subtotal', 21.4],
  ['levy', 'How much VAT was charged', 1.4],
  ['extra', 'The amount after "Corkage"', 6],
])('%s, described as "%s", is %d', ([name, description, value]) => {
  const schema = { type: 'object', properties: { [name]: { type: ['number', 'null'], description } } };
  const bill = typedDocument('Soup    14.00\nCorkage    6.00\nSubtotal    20.00\nVAT    1.40\nTotal    21.40');
  expect(settleField(proposedFields(schema, [bill]).get(name)).value).toBe(value);
});

test('where some text could not be read, what was read still counts, and a null is marked', () => {
  const proposed = proposedFields(schemaOfFields('total:number, tip:number'), [typedDocument('Total    4.50')], true);
  expect([...proposed.values()].map((it) => settleField(it))).toEqual([
    { value: 4.5 },
    { value: null, doubt: { kind: 'unread' } },
  ]);
});

test('a total that is one digit from the payment is doubted', () => {
  expect(settle('Soup    9.00\nStew    15.00\nTotal    24.08\nCard    24.00', 'total:number')).toEqual({
    total: { value: 24.08, doubt: { kind: 'rival', text: '24.00' } },
  });
});

test('a total with an unsure digit gives way to the payment', () => {
  const bill = 'Total    24.08\nCard    24.00';
  expect(valuesOf(bill, 'total:number', ['24.08'])).toEqual({ total: 24 });
  expect(valuesOf(bill, 'total:number', ['24.00'])).toEqual({ total: 24.08 });
});

test('the minutes of a time and a figure after them are no amount', () => {
  expect(valuesOf('City Transit\nSingle ticket\nPrice    7,90\nTotal 15:24 55', 'total:number')).toEqual({
    total: 7.9,
  });
});

test('an unsure letter of a name follows the web address, and a sure one does not', () => {
  const bill = 'Blua Heron\n4 Mill Lane\nTotal    4.50\nTell us at www.blueheronlistens.com';
  expect(valuesOf(bill, 'vendor', ['Blua']).vendor).toBe('Blue Heron');
  expect(valuesOf(bill, 'vendor', ['Heron']).vendor).toBe('Blua Heron');
});

test('a name keeps its end, though the web address goes on otherwise', () => {
  const bill = 'Marios Pizza\n4 Mill Lane\nTotal    4.50\nwww.mariospizzeria.com';
  expect(valuesOf(bill, 'vendor', ['Pizza']).vendor).toBe('Marios Pizza');
});

test('a sure word of a name is not spelled as in another language', () => {
  const bill = 'Museo de las Ciencias S.A.\n4 Mill Lane\nTotal    4.50\nLes Ciencies\nVisita les Ciencies';
  expect(valuesOf(bill, 'vendor', []).vendor).toBe('Museo de las Ciencias S.A.');
});

test('a name whose misread letter was mended from the bill needs no look', () => {
  const bill = 'Tern Bakerv Ltd\n4 Mill Lane\nTotal    4.50\nBakery open daily\nBakery orders by phone';
  const document = typedDocument(bill, { fromPixels: true, unsure: ['Bakerv'] });
  const statusOf = (vendor) => checkAnswer({ vendor }, schemaOfFields('vendor'), [document])['/vendor'].status;
  expect(['Tern Bakery Ltd', 'Tern Bakers Ltd'].map(statusOf)).toEqual(['found', 'doubtful']);
});

test('a tax invoice is not taken for an American one', () => {
  expect(valuesOf('TAX INVOICE\n7-02-2023\nTax    1.89\nTotal    22.90', 'date:date')).toEqual({ date: '2023-02-07' });
});

test('a misread logo gives way to the name that the web address spells', () => {
  const bill = 'NORTH\nSTSR DINER\nNORTHSTAR DINER\n4 Mill Lane\nwww.northstardiner.com\nTotal    4.50';
  expect(valuesOf(bill, 'vendor').vendor).toBe('NORTHSTAR DINER');
});

test("a hotel's bill is not dated by the arrival", () => {
  const stay = 'Arrival date    5/10/2019 1:46 PM\nDeparture date    5/13/2019\n5/13/2019';
  const nights = '5/10/2019  Room    90.00\n5/11/2019  Room    90.00\n5/12/2019  Room    90.00';
  expect(valuesOf(`${stay}\n${nights}\nTotal    270.00`, 'date:date')).toEqual({ date: '2019-05-13' });
});

test('two words of a name that differ in one letter both stay', () => {
  expect(valuesOf('HUMBLE TUMBLE\n4 Mill Lane\nHumble pie    4.50\nTotal    4.50', 'vendor').vendor).toBe(
    'HUMBLE TUMBLE',
  );
});

test.for([
  ['No. K1/28.07.2021/27662', '2021-07-28'],
  ["Oct09'19 06:58PM", '2019-10-09'],
  ['Chk 1883  Aug2823 02:45P', '2023-08-28'],
  ['Table 1  Aug 31, 18 01:00 PM', '2018-08-31'],
  ['Date:04/13/2C19', '2019-04-13'],
  ['Samstag, 07. MErz 2020', '2020-03-07'],
])('the date in "%s" is %s', ([line, date]) => {
  expect(valuesOf(`${line}\nTotal    4.50`, 'date:date')).toEqual({ date });
});

test('a long label of shipping is read', () => {
  const bill = 'Blanket    64.00\nShipping via UPS Ground    8.00\nTotal    72.00';
  expect(valuesOf(bill, 'shipping:number')).toEqual({ shipping: 8 });
});
