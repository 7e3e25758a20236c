// Reading a list of rows from a document, and checking one that a model gave.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkList, readList } from '../../src/extract/lists/index.ts';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';
import { typedWords } from '../support/print.ts';
import { pageWith } from '../support/tables.ts';

const pagesOf = (...all) => all.map((lines, i) => ({ page: i + 1, lines, fromPixels: false }));
const typed = (...texts) => pagesOf(...texts.map((text) => linesOfFile(typedWords(text))));
const till = (...rows) => typed(rows.map(([name, amount = '']) => name.padEnd(30) + amount.padStart(8)).join('\n'));
const fieldsOf = (list) =>
  list.split(', ').map((field) => ({ key: field.split(':')[0], type: field.split(':')[1] ?? 'text' }));
const read = (list, pages) => readList(fieldsOf(list), { pages })?.map(Object.values);
/** As `0/price: other-row`, and that of the list as its kind alone. */
function doubts(items, pages, fields) {
  const { values, list } = checkList(items, pages, fields && fieldsOf(fields));
  const marked = values.flatMap((row, i) =>
    [...row].flatMap(([key, { doubt }]) => (doubt ? `${i}/${key}: ${doubt.kind}` : [])),
  );
  return [...marked, ...(list ? [list.doubt.kind] : [])];
}
const priced = (...rows) => rows.map(([description, price]) => ({ description, price }));

const STATEMENT = [
  ['Date', 'Details', 'Withdrawals', 'Deposits', 'Balance'],
  ['', 'Brought forward', '', '', '250.00'],
  ['01.05.2025', 'Wages', '', '1,800.00', '2,050.00'],
  ['02.05.2025', 'Card payment to\nQuay Motors', '48.20', '', '2,001.80'],
  ['09.05.2025', 'Ferry', '6.00', '', '1,995.80'],
  ['09.05.2025', 'Ferry', '6.00', '', '1,989.80'],
  ['', 'Total', '60.20', '1,800.00', ''],
];
const statement = pagesOf(pageWith(STATEMENT, { align: 'llrrr' }));
const ENTRY = 'date:date, description, paid out:number, paid in:number';
const INVOICE = [
  ['Menge', 'Bezeichnung', 'Einzelpreis', 'Betrag'],
  ['2', 'Seil', '5,00', '10,00'],
  ['1', 'Haken', '10,00', '10,00'],
  ['4', 'Total Lack', '5,00', '20,00'],
  ['', 'Zwischensumme', '', '40,00'],
  ['', 'MwSt. 19%', '', '7,60'],
  ['', 'Gesamt', '', '47,60'],
];
const invoice = pagesOf(pageWith(INVOICE, { align: 'rlrr' }));

describe('reading', () => {
  test('a statement, without its opening balance and its total', () => {
    expect(read(ENTRY, statement)).toEqual([
      ['2025-05-01', 'Wages', null, 1800],
      ['2025-05-02', 'Card payment to Quay Motors', 48.2, null],
      ['2025-05-09', 'Ferry', 6, null],
      ['2025-05-09', 'Ferry', 6, null],
    ]);
  });

  test('one amount for both columns is negative where money went out', () => {
    expect(read('description, amount:number', statement).map(([, amount]) => amount)).toEqual([1800, -48.2, -6, -6]);
  });

  test("a price is the line's, unless a count is asked for too", () => {
    expect(read('description, price:number', invoice)).toEqual([
      ['Seil', 10],
      ['Haken', 10],
      ['Total Lack', 20],
    ]);
    expect(read('qty:number, price:number', invoice)).toEqual([
      [2, 5],
      [1, 10],
      [4, 5],
    ]);
  });

  test('a table over two pages', () => {
    const parts = [INVOICE.slice(0, 3), [INVOICE[0], ...INVOICE.slice(3)]];
    expect(read('description', pagesOf(...parts.map((rows) => pageWith(rows, { align: 'rlrr' })))).flat()).toEqual([
      'Seil',
      'Haken',
      'Total Lack',
    ]);
  });

  test('headings and sums in a language that we do not know', () => {
    const rows = [
      ['Bidhaa', 'Idadi', 'Kiasi'],
      ['Chai', '2', '3.00'],
      ['Mkate', '1', '4.50'],
      ['Jumla', '', '7.50'],
    ];
    expect(read('description, price:number', pagesOf(pageWith(rows, { align: 'lrr' })))).toEqual([
      ['Chai', 3],
      ['Mkate', 4.5],
    ]);
  });

  test('a till receipt', () => {
    const pages = till(
      ['Quay Stores'],
      ['2 x Milk', '2.40'],
      ['Total Care toothpaste', '3.10'],
      ['Cheddar, mature'],
      ['3 @ 2.00', '6.00'],
      ['Discount', '1.00'],
      ['Total', '10.50'],
      ['Cash', '20.00'],
      ['Change', '9.50'],
    );
    expect(read('item, quantity:number, amount:number', pages).slice(0, 3)).toEqual([
      ['Milk', 2, 2.4],
      ['Total Care toothpaste', null, 3.1],
      ['Cheddar, mature', 3, 6],
    ]);
    expect(read('item, amount:number', pages).slice(3)).toEqual([['Discount', -1]]);
  });

  test('names below their figures, and no summary of taxes', () => {
    const items = till(
      ['Item Qty Price'],
      ['40117 1 x 5.00', '5.00'],
      ['Fuse wire'],
      ['40220 2 x 1.50', '3.00'],
      ['Tape'],
      ['Total', '8.00'],
    );
    expect(read('item, amount:number', items)).toEqual([
      ['Fuse wire', 5],
      ['Tape', 3],
    ]);
    const taxes = [
      ['Code', 'Amount', 'VAT'],
      ['ABC', '10.00', '2.00'],
      ['ZRL', '4.00', '0.00'],
    ];
    expect(read('code, amount:number, vat:number', pagesOf(pageWith(taxes)))).toHaveLength(2);
    expect(read('amount:number', pagesOf(pageWith(taxes)))).toBeUndefined();
  });

  test('an item that happens to cost as much as those before it', () => {
    const pages = till(['Tea', '2.00'], ['Bun', '3.00'], ['Soup', '5.00'], ['Pie', '4.00'], ['Jumla', '14.00']);
    expect(read('name, price:number', pages).map(([name]) => name)).toEqual(['Tea', 'Bun', 'Soup', 'Pie']);
  });

  test('nothing, where the fields are not those of a table', () => {
    expect(read('animal, colour', invoice)).toBeUndefined();
  });
});

describe('checking', () => {
  const entries = () => readList(fieldsOf(ENTRY), { pages: statement });
  const changed = (row, change) => entries().with(row, { ...entries()[row], ...change });

  test('a right list has no doubt in any order, and each value has its cell', () => {
    fc.assert(
      fc.property(
        fc.shuffledSubarray(entries(), { minLength: 4 }),
        (items) => void expect(doubts(items, statement)).toEqual([]),
      ),
      { seed: 1, numRuns: 20 },
    );
    expect([...checkList(entries(), statement).values[1].keys()]).toEqual(['date', 'description', 'paid out']);
  });

  test.each([
    [
      'wages as a payment',
      changed(0, { 'paid out': 1800, 'paid in': null }),
      ['0/paid out: other-column', '0/paid in: filled-cell'],
    ],
    ['a balance as a payment', changed(1, { 'paid out': 2001.8 }), ['1/paid out: other-column']],
    ["the next row's amount", changed(1, { 'paid out': 6 }), ['1/paid out: other-row']],
    ["another row's date", changed(0, { date: '2025-05-09' }), ['0/date: other-row']],
    ['a dropped row', entries().slice(1), ['missing-rows']],
    ['one of two equal rows dropped', entries().slice(0, 3), ['missing-rows']],
    [
      'a row too many',
      [...entries(), entries()[0]],
      ['4/date: repeated-row', '4/description: repeated-row', '4/paid in: repeated-row'],
    ],
  ])('%s', (_, items, expected) => {
    expect(doubts(items, statement)).toEqual(expected);
  });

  test('a list of what was paid in needs no other rows', () => {
    expect(doubts([{ description: 'Wages', 'paid in': 1800 }], statement)).toEqual([]);
  });

  test('an empty list lacks the rows that are printed', () => {
    expect(doubts([], invoice, 'description, price:number')).toEqual(['missing-rows']);
    expect(doubts([], invoice, 'animal, colour')).toEqual([]);
  });

  test('a price may be that of a piece or of the line, but a unit price only the former', () => {
    expect(doubts(priced(['Seil', 5], ['Haken', 10], ['Total Lack', 5]), invoice)).toEqual([]);
    expect(doubts(priced(['Seil', 10], ['Haken', 10], ['Total Lack', 20]), invoice)).toEqual([]);
    expect(doubts([{ name: 'Seil', unit_price: 10 }], invoice)).toEqual(['0/unit_price: other-column']);
  });

  test.each([
    [
      'a subtotal',
      [
        ['Subtotal', '9.70'],
        ['VAT', '1.94'],
        ['Total', '11.64'],
      ],
    ],
    [
      'a total',
      [
        ['Total', '9.70'],
        ['Cash', '10.00'],
        ['Change', '0.30'],
      ],
    ],
    [
      'a total with tax and postage',
      [
        ['Postage', '2.00'],
        ['VAT 20%', '2.34'],
        ['Total', '14.04'],
      ],
    ],
    [
      'a total after a discount',
      [
        ['Discount', '-1.00'],
        ['Total', '8.70'],
      ],
    ],
    ['an unknown label', [['Guztira', '9.70']]],
    [
      'an unknown label, after an unknown tax',
      [
        ['Kodi', '0.97'],
        ['Jumla', '10.67'],
      ],
    ],
  ])('items must add up to %s', (_, sums) => {
    const pages = till(['Tea', '2.10'], ['Bun', '3.20'], ['Soup', '4.40'], ...sums);
    const items = priced(['Tea', 2.1], ['Bun', 3.2], ['Soup', 4.4]);
    expect(doubts(items, pages)).toEqual([]);
    for (const dropped of items.keys()) expect(doubts(items.toSpliced(dropped, 1), pages)).toEqual(['wrong-sum']);
  });

  test('the subtotal of one section is not that of all', () => {
    const pages = till(
      ['Tea', '2.10'],
      ['Bun', '3.20'],
      ['Subtotal', '5.30'],
      ['Soup', '4.40'],
      ['Pie', '5.00'],
      ['Subtotal', '9.40'],
      ['Total', '14.70'],
    );
    const items = priced(['Tea', 2.1], ['Bun', 3.2], ['Soup', 4.4], ['Pie', 5]);
    expect([doubts(items, pages), doubts(items.slice(0, 2), pages)]).toEqual([[], ['wrong-sum']]);
  });

  test('without a table, a value belongs to the line of its name, or to the next if that has no amount', () => {
    const pages = till(['Tea', '2.10'], ['Cheddar, mature'], ['3 @ 2.00', '6.00']);
    expect(doubts(priced(['Tea', 2.1], ['Cheddar, mature', 6]), pages)).toEqual([]);
    expect(doubts(priced(['Tea', 6]), pages)).toEqual(['0/price: other-row']);
    expect(doubts(priced(['Tea', null]), pages)).toEqual(['0/price: filled-cell']);
  });
});

describe('statements', () => {
  const FIELDS = 'description, paid out:number, paid in:number';
  const page = (rows, indent = '') =>
    rows
      .map(
        ([date, name, ...sums]) =>
          indent + date.padEnd(12) + name.padEnd(20) + sums.map((it) => it.padStart(12)).join(''),
      )
      .join('\n');
  const entries = (...rows) =>
    rows.map(([description, out, paid]) => ({ description, 'paid out': out, 'paid in': paid }));
  const HEADER = ['Date', 'Description', 'Paid out', 'Paid in', 'Balance'];
  const FIRST = [
    ['01.03.2024', 'Rent', '500.00', '', '500.00'],
    ['02.03.2024', 'Salary', '', '2000.00', '2500.00'],
    ['03.03.2024', 'Food', '30.00', '', '2470.00'],
  ];
  const SECOND = [
    ['04.03.2024', 'Refund', '', '20.00', '2490.00'],
    ['05.03.2024', 'Bonus', '', '100.00', '2590.00'],
    ['06.03.2024', 'Interest', '', '1.00', '2591.00'],
  ];
  const first = [
    ['Rent', 500, null],
    ['Salary', null, 2000],
    ['Food', 30, null],
  ];
  const second = [
    ['Refund', null, 20],
    ['Bonus', null, 100],
    ['Interest', null, 1],
  ];
  const opening = page([HEADER, ...FIRST]);

  test('later pages without a header keep the columns of the first', () => {
    const pages = typed(opening, page(SECOND), page([['07.03.2024', 'Fee', '2.00', '', '2589.00']]));
    const all = [...first, ...second, ['Fee', 2, null]];
    expect(read(FIELDS, pages)).toEqual(all);
    expect(doubts(entries(...all), pages)).toEqual([]);
    expect(doubts(entries(...first), pages)).toEqual(['missing-rows']);
    expect(doubts(entries(...all.with(3, ['Refund', 20, null])), pages)).toContain('3/paid out: other-column');
  });

  test.each([5, 12])('a page that is set %i letters aside is not joined, and marks the list', (indent) => {
    const pages = typed(opening, page(SECOND, ' '.repeat(indent)));
    expect(doubts(entries(...first), pages)).toEqual(['unjoined-rows']);
    expect(doubts(entries(...first, ...second), pages)).toEqual(['unjoined-rows']);
  });

  test('a page of terms is no part of the table', () => {
    const pages = typed(opening, 'Terms from 01.04.2024\nA reminder costs 5.00\nClosing balance 03.03.2024  2470.00');
    expect(doubts(entries(...first), pages)).toEqual([]);
  });

  test.each([
    ['Saldo', FIRST],
    ['Jäljellä', FIRST],
    ['Saldo', FIRST.toReversed()],
  ])('under headings that we do not know, the balance (%s) tells in from out', (balance, rows) => {
    const pages = typed(page([['Päivä', 'Selite', 'Otot', 'Panot', balance], ...rows]));
    expect(doubts(entries(...first), pages)).toEqual([]);
    expect(doubts(entries(...first.with(1, ['Salary', 2000, null])), pages)).toEqual([
      '1/paid out: other-column',
      '1/paid in: filled-cell',
    ]);
  });
});
