// What the print settles for a small model, and what it takes back from that model's answer.
import { expect, test } from 'vitest';
import { followText } from '../../src/extract/follow.ts';
import { proposedFields, settle as settleField } from '../../src/extract/settle.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { typedDocument } from '../support/print.ts';

const settle = (print, fields) =>
  Object.fromEntries(
    [...proposedFields(schemaOfFields(fields), [typedDocument(print, { fromPixels: true })])].map(([key, it]) => [
      key,
      settleField(it),
    ]),
  );
const valuesOf = (print, fields) =>
  Object.fromEntries(Object.entries(settle(print, fields)).map(([name, { value }]) => [name, value]));

test.for([
  ['what is left after change', 'Total    9.00\nTotal due    8.10\nCash    10.00\nChange    1.90', 8.1],
  ['the rounded sum', 'Total    9.02\nRounding    -0.02\nTotal    9.00', 9],
  ['not that of the tax table', 'Total    10.60\nGST summary\nTotal    10.00    0.60', 10.6],
  ['a misread label', 'Subtotal    7.00\nTO1AL    7.49', 7.49],
  ['on a later page', 'Subtotal    30.00\fVAT    4.73\nTotal EUR    34,73', 34.73],
  ['what a ticket says was paid', 'Parkhaus Nord\nbezahlt    4,50 EUR', 4.5],
  ["a ticket's one price", 'City Transit\nSingle fare\nPrice    2.80', 2.8],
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

test('print that is no bill settles nothing', () => {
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
