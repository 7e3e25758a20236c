// Whether a value is traced to its text, whatever the spelling.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkAnswer } from '../../src/extract/decide.ts';
import { numberOf, numbersIn } from '../../src/extract/numbers.ts';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { typedDocument } from '../support/print.ts';

const check = (print, fields, answer, options?) =>
  checkAnswer(answer, schemaOfFields(fields), [typedDocument(print, options)]);
const checkOne = (print, field, value, options?) =>
  Object.values(check(print, field, { [field.split(':')[0]]: value }, options))[0];
const statuses = (evidence) => Object.fromEntries(Object.entries(evidence).map(([at, { status }]) => [at, status]));

describe('a number', () => {
  test.for([
    ['1.234,50 €', 1234.5],
    ["CHF 1'234.50", 1234.5],
    ['1 234,50', 1234.5],
    ['$1,234.50', 1234.5],
    ['Rs 1,23,456.50', 123456.5],
    ['(12.00)', -12],
    ['12.00-', -12],
    ['$.50', 0.5],
    ['45,-', 45],
  ])('printed as %s is %d', ([printed, value]) => {
    expect(checkOne(`Total     ${printed}`, 'total:number', value).status).toBe('found');
  });

  test.for([
    ['4.25', 4],
    ['4.25', 25],
    ['1 234,50', 234.5],
    ['(12.00)', 12],
    ['07/05/2014', 2014],
  ])('printed as %s is not %d', ([printed, value]) => {
    expect(checkOne(`Total     ${printed}`, 'total:number', value).status).not.toBe('found');
  });

  test('is found as any locale writes it, and a cent more is not', () => {
    const locales = fc.constantFrom('en-US', 'de-DE', 'de-CH', 'fr-FR', 'en-IN', 'sv-SE', 'pt-BR');
    const holds = (cents, locale, currency) => {
      const printed = new Intl.NumberFormat(locale, { style: 'currency', currency }).format(cents / 100);
      const statusOf = (value) => checkOne(`Total     ${printed}`, 'total:number', value / 100).status;
      expect([printed, statusOf(cents), statusOf(cents + 1) === 'found']).toEqual([printed, 'found', false]);
    };
    const cents = fc.integer({ min: 1, max: 999_999_999 });
    fc.assert(fc.property(cents, locales, fc.constantFrom('EUR', 'USD', 'CHF'), holds), { seed: 1 });
  });

  test('has its page, its line and a box around itself alone', () => {
    expect(checkOne('Harbour Books\f\nTotal EUR 34,73', 'total:number', 34.73)).toEqual({
      status: 'found',
      image: 'img_1',
      page: 2,
      box: { x: 60, y: 14, width: 30, height: 10 },
      text: 'Total EUR 34,73',
    });
  });
});

describe('a date', () => {
  test.for(['7 Mai 2014', '07-MAY-14', 'May 7th, 2014', '2014年5月7日', '7 de mayo de 2014', '07.05.2014/19:35'])(
    'printed as %s is the seventh of May',
    (printed) => {
      expect(checkOne(`Date: ${printed}`, 'issued:date', '2014-05-07').status).toBe('found');
      expect(checkOne(`Date: ${printed}`, 'issued:date', '2014-05-08').status).not.toBe('found');
    },
  );

  test('that reads two ways is doubtful, until the user or the document settles it', () => {
    const status = (print, dateOrder?) => checkOne(print, 'issued:date', '2024-04-03', { dateOrder }).status;
    expect(checkOne('Date: 03/04/2024', 'issued:date', '2024-04-03').detail).toBe(
      '03/04/2024 may be 2024-04-03 or 2024-03-04.',
    );
    expect([status('Date: 03/04/2024', 'dmy'), status('Date: 03/04/2024', 'mdy')]).toEqual(['found', 'doubtful']);
    expect(status('Date: 03/04/2024\nDue: 25/04/2024', 'mdy')).toBe('found');
  });

  test('is found as any language spells it out', () => {
    const days = fc.date({ min: new Date('1990-01-01'), max: new Date('2060-01-01'), noInvalidDate: true });
    const locales = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'nl', 'pl', 'ru', 'ja');
    const holds = (day, locale) => {
      const printed = day.toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' });
      expect([printed, checkOne(printed, 'on:date', day.toJSON().slice(0, 10)).status]).toEqual([printed, 'found']);
    };
    fc.assert(fc.property(days, locales, holds), { seed: 1 });
  });
});

const RECEIPT = `
Café Müller &
Söhne GmbH
Invoice No: HB-20931
Tide tables           4.25
Harbour map          15.75
Subtotal             20.00
VAT 7%                1.40
Total                21.40
Cash                 50.00
Change               28.60`;

describe('on a receipt', () => {
  test.for(['total', 'grand total', 'amount due', 'betrag', 'totalAmount'])('%s is the total alone', (name) => {
    const found = [21.4, 20, 50, 28.6, 1.4].map((value) => checkOne(RECEIPT, `${name}:number`, value).status);
    expect(found).toEqual(['found', 'doubtful', 'doubtful', 'doubtful', 'doubtful']);
  });

  test('a value under another label names both', () => {
    expect(checkOne(RECEIPT, 'total:number', 50).detail).toBe(
      'It stands under "Cash", while the text also has "Total 21.40".',
    );
  });

  test('a name is found over two lines, and one that differs shows the text', () => {
    expect(checkOne(RECEIPT, 'vendor', 'CAFE MULLER & SOHNE GMBH').status).toBe('found');
    expect(checkOne(RECEIPT, 'invoice no', 'HB-20937')).toMatchObject({
      status: 'doubtful',
      detail: 'The text has "HB-20931".',
    });
    expect(checkOne(RECEIPT, 'vendor', 'Harbour Books Ltd').status).toBe('not-found');
  });

  test("a price from another item's row is doubtful", () => {
    const lines = [
      { what: 'Tide tables', price: 4.25 },
      { what: 'Harbour map', price: 4.25 },
    ];
    expect(statuses(check(RECEIPT, 'lines[what, price:number]', { lines }))).toEqual({
      '/lines/0/what': 'found',
      '/lines/0/price': 'found',
      '/lines/1/what': 'found',
      '/lines/1/price': 'doubtful',
    });
  });

  test('what text cannot confirm is unchecked', () => {
    const evidence = check(RECEIPT, 'tip:number, paid:boolean, a/b', { tip: null, paid: true, 'a/b': 'nowhere' });
    expect(statuses(evidence)).toEqual({ '/tip': 'unchecked', '/paid': 'unchecked', '/a~1b': 'not-found' });
    expect(checkAnswer({ total: 1 }, schemaOfFields('total:number'), [])).toEqual({
      '/total': { status: 'unchecked', detail: 'No text could be read.' },
    });
  });
});

test.for([
  ['Reference: HB-20931-A', 'reference', 'HB-20931', 'HB-20931-A'],
  ['IBAN DE89 3704 0044 0532 0130 00', 'iban', 'DE89 3704 0044', 'DE89 3704 0044 0532 0130 00'],
  ['Status: not paid', 'status', 'paid', 'not paid'],
  ['Rent      1,204.00\nTotal     $1,234', 'total:number', 1.234, 1234],
  ['Total     $1,234', 'total:number', 1.234, 1234],
  ['Litres    35.120\nTotal     61.40', 'litres:number', 35120, 35.12],
  ['Date: 7 May 2024 14:35', 'issued', '2024-05-07T09:10:00', '2024-05-07T14:35:00'],
  ['Date: 7 May 2024 2:35 PM', 'issued', '2024-05-07T16:35:00', '2024-05-07T14:35:00'],
])('in "%s", the %s %s is doubtful', ([print, field, wrong, right]) => {
  expect([wrong, right].map((value) => checkOne(print, field, value).status)).toEqual(['doubtful', 'found']);
});

describe('in a table', () => {
  const TABLE = 'Item      Qty     Unit    Amount\nHammer      3    10.00     30.00\nNails       1     2.50      2.50';
  const FIELDS = 'lines[item, quantity:number, unit:number, amount:number]';
  const hammer = { item: 'Hammer', quantity: 3, unit: 10, amount: 30 };
  const details = (...lines) => Object.values(check(TABLE, FIELDS, { lines })).map((it) => it.detail ?? it.status);

  test('a number under another heading is doubtful', () => {
    expect(details(hammer, { item: 'Nails', quantity: 1, unit: 2.5, amount: 2.5 })).toEqual(Array(8).fill('found'));
    expect(details({ item: 'Hammer', quantity: 30, unit: 3, amount: 10 })).toEqual([
      'found',
      'It stands under "Amount".',
      'It stands under "Qty".',
      'It stands under "Unit".',
    ]);
  });

  test('a row that is given twice and printed once is doubtful the second time', () => {
    expect(details(hammer, hammer)).toEqual([
      ...Array(4).fill('found'),
      ...Array(4).fill('An earlier row already stands for this "Hammer".'),
    ]);
  });
});

describe('marks around a figure', () => {
  test.for([
    ['$24⁹⁹', 24.99, [24, 2499]],
    ['1.299€⁹⁵', 1299.95, [1299]],
    ['1 299⁹⁵ kr', 1299.95, [1299, 299.95]],
    ['$480¹', 480, [4801, 480.1]],
    ['$4.80¹²', 4.8, [480.12]],
    ['- 145,70 €', -145.7, [145.7]],
    ['– € 145,70', -145.7, [145.7]],
    ['145,70 €-', -145.7, [145.7]],
    ['215,75 S', -215.75, [215.75]],
    ['215,75 EUR S', -215.75, [215.75]],
    ['215.75 S', 215.75, [-215.75]],
    ['215,75 H', 215.75, [-215.75]],
    ['▲500円', -500, [500]],
    ['△ ¥1,500', -1500, [1500]],
  ])('%s is %d', ([printed, right, wrong]) => {
    const statusOf = (value) => checkOne(`Total     ${printed}`, 'total:number', value).status;
    expect(statusOf(right)).toBe('found');
    expect(wrong.map(statusOf)).not.toContain('found');
  });

  test('a balance marked as a debit is doubtful', () => {
    expect(checkOne('Balance     215.75 DR', 'balance:number', 215.75).status).toBe('doubtful');
  });

  test('a dash between words or in a range is no minus', () => {
    expect(checkOne('Flat white - 3.50', 'flat white:number', 3.5).status).toBe('found');
    expect(checkOne('Range 10.00 - 20.00', 'most:number', 20).status).toBe('found');
  });

  test.for([
    ['Call 01326 555 019', 555],
    ['Harbour Books, +44 20 7946 0958', 20],
    ['(555) 250 4567', 250],
    ['Tel. 72 45 18 90', 45],
    ['Nous joindre au 01.42.68.53.00', 42.68],
    ['Questions? 030 / 120 450', 120450],
  ])('a part of %s is no fee', ([printed, value]) => {
    expect(checkOne(printed, 'fee:number', value).status).not.toBe('found');
  });

  test('an amount beside a telephone number is found', () => {
    expect(checkOne('Tel 01326 555 019     Fee 45', 'fee:number', 45).status).toBe('found');
    expect(checkOne('Fee +1 250 000,00 €', 'fee:number', 1_250_000).status).toBe('found');
  });

  test.for([
    ['R6.4.30', '2024-04-30', '2030-04-06'],
    ['R06/04/09', '2024-04-09', '2009-04-06'],
    ['H31.4.1', '2019-04-01', '2031-04-01'],
    ['令和元年5月1日', '2019-05-01', '2001-05-01'],
    ['令和６年３月１５日', '2024-03-15', '2006-03-15'],
    ['民國113年4月30日', '2024-04-30', '2013-04-30'],
    ['15/03/2567', '2024-03-15', '2025-03-15'],
    ['H 25.03.24', '2024-03-25', '2013-03-24'],
  ])('%s is %s', ([printed, right, wrong]) => {
    const statusOf = (value) => checkOne(`Date     ${printed}`, 'date:date', value).status;
    expect([statusOf(right), statusOf(wrong) === 'found']).toEqual(['found', false]);
  });
});

test.each([
  ['26.58▲5.68', [26.58, 5.68]],
  ['値引 ▲500', [-500]],
  ['- 12.50 Coffee', [12.5]],
  ['- 12,50 EUR', [-12.5]],
  ['$20- $30', [20, 30]],
  ['01.03.2024 1500', [1500]],
])('the amounts in "%s" are %j', (line, amounts) => {
  expect(
    numbersIn(line)
      .filter(({ kind }) => kind !== 'part')
      .map(numberOf),
  ).toEqual(amounts);
});

const AMOUNTS = 'Soup    18.00\nTotal    18.00\nCard    18.00';

describe('03/04/2024', () => {
  const [MARCH, APRIL] = ['2024-03-04', '2024-04-03'];
  const foundOf = (text, options?) =>
    [MARCH, APRIL].filter((day) => checkOne(text, 'date:date', day, options).status === 'found');

  test.for([
    ['Las Vegas, NV 89109', MARCH],
    ['Seattle, Washington 98158', MARCH],
    ['(702) 770-7000', MARCH],
    ['10115 Berlin, Deutschland', APRIL],
    ['Falmouth TR11 3HH', APRIL],
    ['Tel +46 8 141 104', APRIL],
    ['VAT No: BE 0748754975', APRIL],
    ['VAT Reg. No. 220 4302 31', APRIL],
    ['Total    18,00 €', APRIL],
    ['Total    $18.00', undefined],
    ['Toronto, ON M5B 2L7', undefined],
    ['Springfield, IL 62704\n10115 Berlin, Germany', undefined],
    ['Turkey sandwich', undefined],
  ])('beside %j is %s', ([sign, day]) => {
    expect(foundOf(`${sign}\nDate    03/04/2024`)).toEqual(day ? [day] : []);
  });

  test('goes by its weekday before the order that the user chose, and by that before the country', () => {
    expect(foundOf('Date    Monday, 03/04/2024', { dateOrder: 'dmy' })).toEqual([MARCH]);
    expect(foundOf('Date    03/04/2024 Mittwoch')).toEqual([APRIL]);
    expect(foundOf('Las Vegas, NV 89109\nDate    03/04/2024', { dateOrder: 'dmy' })).toEqual([APRIL]);
  });

  test.for([
    ['2024-03-04', '', [MARCH]],
    ['2024-03-20', '', [MARCH]],
    ['2024-04-20', '', []],
    ['2024-03-01', '', []],
    ['2025-01-15', '', []],
    ['2024-00-00', '', []],
    ['2024-03-20', '10115 Berlin, Deutschland', [APRIL]],
  ])('scanned on %s, with %j, is %j', ([scannedOn, line, days]) => {
    expect(foundOf(`${line}\nDate    03/04/2024 12:30\n${AMOUNTS}`, { scannedOn })).toEqual(days);
  });

  test.for([
    `Invoice of 18 March 2024 12:30\nDate    03/04/2024\n${AMOUNTS}`,
    `Printed 12:30\nDue date    03/04/2024\n${AMOUNTS}`,
    `Date    03/04/2024\n${AMOUNTS}`,
    'Hamlet\nDate    03/04/2024 19:30\nPrice    25.00',
  ])('may be after the scan in %j', (text) => {
    expect(foundOf(text, { scannedOn: '2024-03-20' })).toEqual([]);
  });
});

test('dollars settle the month as first if that day was shortly before the scan', () => {
  const statusAt = (scannedOn) =>
    checkOne(`Date    12/06/2019 12:30\n${AMOUNTS}\nTip    $0.00`, 'date:date', '2019-12-06', { scannedOn }).status;
  expect(['2019-12-21', '2020-03-01'].map(statusAt)).toEqual(['found', 'doubtful']);
});

test("a card terminal's year comes first where the bill has that day too", () => {
  const bill = 'Date: 18/09/24\nSep. 24, 2018';
  expect(['2018-09-24', '2024-09-18'].map((day) => checkOne(bill, 'date:date', day).status)).toEqual([
    'found',
    'not-found',
  ]);
});

test('a null is doubtful where its label has a value', () => {
  const bill = 'Corkage    6.00\nTotal    16.25\nTip    ______';
  const evidence = check(bill, 'total:number, corkage:number, tip:number', { total: null, corkage: null, tip: null });
  expect(statuses(evidence)).toEqual({ '/total': 'doubtful', '/corkage': 'doubtful', '/tip': 'unchecked' });
  expect(evidence['/total']).toMatchObject({
    text: 'Total 16.25',
    detail: 'It is null, but the text has "Total 16.25".',
  });
});

test.for([
  ['Grande latte    5.25\nDiscount    -1.00\nTotal    4.25', 'total:number', 4.25],
  ['Totalizer pump    40,00\nGarraioa    6,50\nGuztira    46,50', 'total:number', 46.5],
  ['Taxi    12.00\nKodi    2.16\nJumla    14.16', 'tax:number', 2.16],
])('a label that is unknown, or known by a part of a word, raises no doubt: %j', ([bill, field, value]) => {
  expect(checkOne(bill, field, value).status).toBe('found');
});

test("the sums do not clear a value where the field's own label has another", () => {
  const bill = 'Soup    30.00\nWine    41.00\nTotal    11.00\nVisa    71.00';
  expect(checkOne(bill, 'total:number', 71).detail).toMatch(/also has "Total 11.00"/);
});

test.for(['RM 214', 'Moms Diner', 'EURO DELI', 'Ship to: Austin, TX 78701', 'Berlin office +49 30 30348015'])(
  'beside dollars, "%s" settles no date',
  (line) => {
    const bill = `Date    03/04/2024\nTotal    $18.00\n${line}`;
    expect(['2024-03-04', '2024-04-03'].map((day) => checkOne(bill, 'date:date', day).status)).not.toContain('found');
  },
);

test.for([
  ['Colgate Total    5.25\nCoupon    -1.00\nTotal    4.25', 'total:number', 5.25, 4.25],
  ['Previous total    80.00\nPayment    -80.00\nNew charges    65.00\nPlease pay    65.00', 'total:number', 80, 65],
  ['Tea    1.250\nCake    2.500\nTotal KWD    3.750', 'total:number', 3750, 3.75],
  ['Soup    20.00\nGST    1.00\nQST    2.00\nTotal tax    3.00\nTotal    23.00', 'tax:number', 1, 3],
  [
    'Vorab-Beleg\nTrattoria Lupo\nHafenweg 3\n24103 Kiel\nBirra    4,00\nSumme    4,00',
    'vendor',
    'Vorab-Beleg',
    'Trattoria Lupo',
  ],
  ['Trattoria Lupo\nHafenweg 3\n24103 Kiel\nBirra    4,00\nSumme    4,00', 'vendor', 'Birra', 'Trattoria Lupo'],
])('in %j, the %s %s is marked', ([bill, field, wrong, right]) => {
  expect([wrong, right].map((value) => checkOne(bill, field, value).status === 'found')).toEqual([false, true]);
});

test('one of two lines of tax is not the tax, unless the field names it', () => {
  const bill = 'Soup    20.00\nGST    1.00\nQST    2.00\nTotal    23.00';
  expect(['tax', 'gst'].map((name) => checkOne(bill, `${name}:number`, 1).status)).toEqual(['doubtful', 'found']);
});
