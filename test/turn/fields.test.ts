import { expect, test } from 'vitest';
import { AnswerFormat } from '../../src/turn/answer/answer-format.ts';
import { hintsOnFields, schemaOfFields } from '../../src/turn/answer/fields.ts';

const typeOf = ({ type, format, items }) => (items ? [typesOf(items)] : (format ?? type[0]));
const typesOf = ({ properties }) =>
  Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, typeOf(schema)]));

test.for([
  ['vendor, due date, total number', { vendor: 'string', 'due date': 'string', total: 'number' }],
  ['issued:date; due date : Date\nn:integer', { issued: 'date', 'due date': 'date', n: 'integer' }],
  ['invoice number:text, time:start', { 'invoice number': 'string', 'time:start': 'string' }],
  [
    'Invoice Number, phone number, invoice:number',
    { 'Invoice Number': 'string', 'phone number': 'string', invoice: 'number' },
  ],
  ['lines[what, price:number], total', { lines: [{ what: 'string', price: 'number' }], total: 'string' }],
  [
    'line items [what,\n on:date], tags[tag]',
    { 'line items': [{ what: 'string', on: 'date' }], tags: [{ tag: 'string' }] },
  ],
  ['weight [kg], price[EUR] number', { 'weight [kg]': 'string', 'price[EUR]': 'number' }],
  ['lines[weight [kg], parts[name]]', { lines: [{ 'weight [kg]': 'string', parts: [{ name: 'string' }] }] }],
])('the fields %j', ([list, types]) => {
  expect(typesOf(schemaOfFields(list))).toEqual(types);
});

test.for([
  ['lines[what, price', 'closing bracket'],
  ['lines[a, a]', 'named twice'],
  ['lines[,]', 'No field'],
  ['a['.repeat(9), 'deep at most'],
])('the fields %j are refused', ([list, cause]) => {
  expect(() => schemaOfFields(list)).toThrow(cause);
});

test('a date is null, or a day that exists', async () => {
  const format = await AnswerFormat.compile(schemaOfFields('on:date'));
  const fits = (on) => 'data' in format.read(JSON.stringify({ on }));
  expect([null, '2024-02-29', '2023-02-29', '7 May 2014'].map(fits)).toEqual([true, true, false, false]);
});

test('only a number that may be meant as a name gets a hint', () => {
  const hints = hintsOnFields(
    'invoice number, lucky number, total number, unit price number, vat:number, lines[page number, x]',
  );
  expect(hints.map((hint) => hint.split('"')[1])).toEqual(['lucky number', 'page number']);
});

test('a type from a programming language gets a hint', () => {
  expect(hintsOnFields('total:float, time: start')).toEqual([expect.stringContaining('float is no type')]);
});
