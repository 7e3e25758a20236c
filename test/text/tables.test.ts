// Finding tables among a page's lines, and writing them out.
import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { typedTables } from '../../src/cli/text/typed-cells.ts';
import { linesOfFile } from '../../src/media/lines/file-lines.ts';
import { turnedBack } from '../../src/media/lines/placed.ts';
import { tablesOf, tablesOverPages } from '../../src/media/lines/tables/index.ts';
import { alignedLines, markdownOf } from '../../src/media/lines/tables/written.ts';
import { joinedRows, joinTables } from '../../src/text/joined-tables.ts';
import { passagesFor } from '../../src/turn/strategy/passages.ts';
import { typedWords } from '../support/print.ts';
import { pageWith, setTable, wordsAt } from '../support/tables.ts';

const STATEMENT = [
  ['Date', 'Details', 'Paid out', 'Paid in', 'Balance'],
  ['01.05.2025', 'Wages', '', '1,800.00', '2,050.00'],
  ['02.05.2025', 'Water rates', '48.20', '', '2,001.80'],
  ['09.05.2025', 'Ferry ticket', '6.00', '', '1,995.80'],
  ['14.05.2025', 'Deposit returned', '', '75.00', '2,070.80'],
];
const textsOf = (rows) => rows.map((cells) => cells.map(({ text }) => text));
const found = (lines) => tablesOf(lines).map(({ rows }) => textsOf(rows));
const unwrapped = (rows) => rows.map((cells) => cells.map((cell) => cell.replaceAll('\n', ' ')));
const typed = (text) => linesOfFile(typedWords(text));
const withCell = (row, column, text) => STATEMENT.with(row, STATEMENT[row].with(column, text));

describe('a table keeps its cells', () => {
  test('however it is aligned, spaced, wrapped and ruled', () => {
    const amount = fc.integer({ min: 1, max: 9_999_999 }).map((cents) => (cents / 100).toFixed(2));
    const details = fc.constantFrom(
      'Rent',
      'Bus fare',
      'Order 17 of May',
      'Card payment to\nQuay Motors',
      'Fee for\nthe use of\na locker',
    );
    const row = fc
      .tuple(details, amount, fc.boolean(), amount)
      .map(([text, paid, isOut, balance]) => ['03.05.2025', text, isOut ? paid : '', isOut ? '' : paid, balance]);
    const layout = fc.record({
      align: fc.constantFrom('llrrr', 'lllll', 'clccc'),
      gutter: fc.integer({ min: 8, max: 60 }),
      padding: fc.integer({ min: 4, max: 14 }),
      valign: fc.constantFrom(0, 0.5, 1),
      isRuled: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(row, { minLength: 2, maxLength: 8 }), layout, (body, choices) => {
        const rows = [STATEMENT[0], ...body];
        expect(found(pageWith(rows, choices))).toEqual([unwrapped(rows)]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each([
    ['headings over two lines', STATEMENT.with(0, ['Booking\ndate', 'Details', 'Money\nout', 'Money\nin', 'Balance'])],
    ['only a heading of words over two lines', withCell(0, 1, 'Details of\nthe entry')],
    ['a heading with a unit', withCell(0, 4, 'Rate\n(1/km)')],
    ['a heading with a rate', withCell(0, 4, 'VAT 20%')],
    ['a word among the first amounts', STATEMENT.with(1, ['01.05.2025', 'Card', 'free', '', ''])],
    ['a word among later amounts', withCell(3, 2, 'waived')],
    ['an opening balance', STATEMENT.with(1, ['', 'Brought forward', '', '', '250.00'])],
    ['a total', [...STATEMENT, ['', 'Total', '54.20', '1,875.00', '']]],
    ['a day without its date', withCell(3, 0, '')],
    [
      'a first column that wraps',
      [
        ['Item', 'Count', 'Price'],
        ['Oak shelf\nWith Brackets', '2', '40.00'],
        ['Lamp', '1', '9.50'],
        ['Wool rug\nLarge', '1', '80.00'],
      ],
    ],
    [
      'one item',
      [
        ['Item', 'Count', 'Price'],
        ['Lamp', '1', '9.50'],
      ],
    ],
    [
      'two columns',
      [
        ['Item', 'Price'],
        ['Lamp', '9.50'],
        ['Rug', '80.00'],
      ],
    ],
    [
      'years as headings',
      [
        ['Region', '2023', '2024'],
        ['North', '120', '135'],
        ['South', '98', '1,040'],
      ],
    ],
    [
      'dates as headings',
      [
        ['Assets', '31.12.2023', '31.12.2024'],
        ['Cash', '120', '135'],
        ['Stock', '98', '1,040'],
      ],
    ],
    [
      'only words',
      [
        ['Name', 'Role', 'Office'],
        ['Ada', 'Skipper', 'Quay'],
        ['Ben', '', 'Mill'],
        ['Cleo', 'Cook', 'Quay'],
      ],
    ],
  ])('with %s', (_, rows) => {
    for (const isRuled of [false, true]) {
      const lines = pageWith(rows, { align: rows[0].length > 3 ? 'llrrr' : 'lrr', isRuled });
      expect(found(lines)).toEqual([unwrapped(rows)]);
      expect(tablesOf(lines)[0].hasHeader).toBe(true);
    }
  });

  test('with headings flush left over amounts flush right', () => {
    const rows = withCell(1, 3, '1,000,000,800.00');
    expect(found(pageWith(rows, { align: 'llrrr', headings: 'lllll' }))).toEqual([rows]);
  });

  test('where only the rules show which lines are one row', () => {
    const rows = [
      ['Item', 'Price'],
      ['Oak shelf\nWith Brackets', '40.00'],
      ['Lamp', '9.50'],
      ['Rug\nLarge', '80.00'],
      ['Mat', '4.00'],
    ];
    expect(found(pageWith(rows, { align: 'lr', padding: 0, isRuled: true }))).toEqual([unwrapped(rows)]);
  });

  test('with a count close before its item', () => {
    const rows = [
      ['No', 'Item', 'Price'],
      ['1', 'Oak shelf', '40.00'],
      ['12', 'Desk lamp', '9.50'],
      ['3', 'Wool rug', '80.00'],
    ];
    expect(found(pageWith(rows, { align: 'rlr', gutter: 8 }))).toEqual([rows]);
  });

  test.each([-2, 1.5, 90, 181])('on a scan that is turned by %d°', (degrees) => {
    const turned = ({ x, y, width, height }) => turnedBack({ left: x, right: x + width, top: y, height }, degrees);
    const phrases = pageWith(STATEMENT, { align: 'llrrr' })
      .flatMap((line) => line.phrases)
      .map((it) => ({
        ...it,
        box: turned(it.box),
        words: it.words.map((word) => ({ ...word, box: turned(word.box) })),
      }));
    expect(found(linesOfFile([], [{ phrases, degrees }]))).toEqual([STATEMENT]);
  });

  test.each([
    ['a title', ['Entries in May']],
    ['a label with its number', ['Account', '40112233']],
    ['two labels', ['Sort code: 20-11-04', 'Sheet: 3']],
  ])('right below %s', (_, texts) => {
    const above = texts.flatMap((text, i) => wordsAt(40 + 170 * i, 86, text));
    expect(found(linesOfFile([...above, ...setTable(STATEMENT, { align: 'llrrr' }).words]))).toEqual([STATEMENT]);
  });

  test('with a heading of a section, and a description that runs into an empty cell', () => {
    const { words } = setTable([...STATEMENT.slice(0, 3), ['June', '', '', '', ''], ...withCell(4, 1, '').slice(3)], {
      align: 'llrrr',
    });
    const [rows] = found(linesOfFile([...words, ...wordsAt(104, 200, 'Deposit returned today')]));
    expect(rows.slice(3)).toEqual([
      ['June', '', '', '', ''],
      STATEMENT[3],
      STATEMENT[4].with(1, 'Deposit returned today'),
    ]);
  });

  test('above another table', () => {
    const fees = [
      ['Service', 'Times', 'Fee'],
      ['Cheque', '1', '1.50'],
      ['Cash abroad', '3', '8.25'],
    ];
    const first = setTable(STATEMENT, { align: 'llrrr' });
    const second = setTable(fees, { align: 'lrr', gutter: 60, top: first.bottom + 16 });
    expect(found(linesOfFile([...first.words, ...second.words]))).toEqual([STATEMENT, fees]);
  });
});

describe('no table is found in', () => {
  test.each([
    [
      'a form with colons',
      [
        ['Invoice no:', '2041'],
        ['Customer no:', '77'],
        ['Amount:', '12.00'],
      ],
    ],
    [
      'a form without',
      [
        ['Name', 'Ada Lane'],
        ['Born', '04.03.1990'],
        ['Town', 'Truro'],
        ['Number', '20417'],
      ],
    ],
    [
      'a form of two pairs',
      [
        ['Name', 'Ada Lane', 'Town', 'Truro'],
        ['Born', '04.03.1990', 'Number', '20417'],
        ['Role', 'Cook', 'Since', 'May'],
      ],
    ],
    [
      'the sums of a bill',
      [
        ['Subtotal', '40.00'],
        ['VAT', '8.00'],
        ['Shipping', '2.00'],
        ['Total', '50.00'],
      ],
    ],
  ])('%s', (_, rows) => {
    for (const isRuled of [false, true]) expect(found(pageWith(rows, { gutter: 40, isRuled }))).toEqual([]);
  });

  test.each([
    [
      'a letterhead',
      [
        ['Quay Books Ltd', 'Directors', 'Tide Bank'],
        ['4 Mill Lane', 'Ada Lane', 'Sort code 20-11-04'],
        ['Truro TR1 2AB', 'Ben Hart', 'Account 40112233'],
      ],
    ],
    [
      'two addresses',
      [
        ['Bill to', 'Ship to'],
        ['Ada Lane', 'Ben Hart'],
        ['4 Mill Lane', '9 Quay Street'],
        ['Truro', 'Fowey'],
      ],
    ],
    [
      'a numbered list',
      [
        ['1.', 'Open the valve'],
        ['2.', 'Wait for the light'],
        ['3.', 'Close it again'],
      ],
    ],
  ])('%s', (_, rows) => {
    expect(found(pageWith(rows, { gutter: 40, padding: 0 }))).toEqual([]);
  });
});

describe('writing', () => {
  test('plain text lines up wide characters', () => {
    const rows = [
      ['Item', 'Out', 'In'],
      ['抹茶', '', '4.00'],
      ['Coffee', '12.50', ''],
    ];
    const lines = pageWith(rows, { align: 'lrr' });
    expect([...alignedLines(lines, tablesOf(lines))].join('\n')).toContain(
      'Item      Out    In\n抹茶           4.00\nCoffee  12.50\n',
    );
  });

  test('a cell stays text in Markdown', () => {
    const text = 'a|b <i>x</i> *y* [z](u) c\\';
    const [, table] = marked.lexer(markdownOf(pageWith(withCell(1, 1, text)))).filter(({ type }) => type !== 'space');
    expect(
      table.rows[0][1].tokens
        .map((token) => token.text)
        .join('')
        .replaceAll('&lt;', '<'),
    ).toBe(text);
    expect(table.rows[0][1].tokens.every(({ type }) => type === 'text' || type === 'escape')).toBe(true);
  });

  test('a table without headings gives no row as its header', () => {
    expect(markdownOf(typed('Tea     2   3.00\nBun     1   1.20\nSoup    1   4.50'))).toMatch(
      /^\| {2}\| {2}\| {2}\|\n.*\n\| Tea/,
    );
  });

  test('a passage from the middle of a table keeps its headings', () => {
    const rows = Array.from({ length: 200 }, (_, i) => STATEMENT[2].with(1, i === 150 ? 'Kettle' : 'Water rates'));
    const [{ text }] = passagesFor([{ page: 1, text: markdownOf(pageWith([STATEMENT[0], ...rows])) }], 'the kettle');
    expect(text).toMatch(/\| Paid out \| Paid in .*Kettle/s);
  });
});

describe('over pages', () => {
  const joined = (...pages) =>
    joinTables(
      pages.map((lines, i) => ({ page: i + 1, lines })),
      tablesOverPages(),
    ).map((parts) => textsOf(joinedRows(parts)));
  const body = STATEMENT.slice(1);

  test('a table goes on under its header, or under none', () => {
    expect(joined(pageWith(STATEMENT), pageWith(STATEMENT), pageWith(body))).toEqual([
      [...STATEMENT, ...body, ...body],
    ]);
  });

  test('a page without a header keeps a column that is empty on it, and its headings in Markdown', () => {
    const rest = [['03.05.2025', 'Refund from\nQuay Motors', '', '20.00', '2,021.80']];
    const all = [...STATEMENT, ...rest];
    const { words } = setTable(all, { align: 'llrrr' });
    const { bottom } = setTable(STATEMENT);
    const pages = [words.filter(({ box }) => box.y < bottom), words.filter(({ box }) => box.y >= bottom)].map((it) =>
      linesOfFile(it),
    );
    expect(joined(...pages)).toEqual([all.map((row) => row.map((text) => text.replace('\n', ' ')))]);
    const tablesOn = tablesOverPages();
    const [, second] = pages.map((lines, i) => markdownOf(lines, tablesOn({ page: i + 1, lines })));
    expect(second).toMatch(/Paid out \| Paid in .*Quay Motors \| {2}\| 20.00 /s);
  });

  test("the numbers along a chart's axis are no row of it", () => {
    const { words } = setTable([...STATEMENT, ['', '0', '10', '20', '30']], { align: 'llrrr' });
    const axis = words.filter(({ box }) => box.y >= setTable(STATEMENT).bottom);
    expect(joined(pageWith(STATEMENT, { align: 'llrrr' }), linesOfFile(axis))).toEqual([STATEMENT]);
  });

  test('but not under another, or after a page of prose', () => {
    expect(joined(pageWith(STATEMENT), pageWith(withCell(0, 2, 'Fees')))).toHaveLength(2);
    expect(joined(pageWith(STATEMENT), linesOfFile(wordsAt(0, 0, 'Notes')), pageWith(STATEMENT))).toHaveLength(2);
  });
});

test.each([
  [
    ['1,234', '5.50'],
    [1234, 5.5],
  ],
  [
    ['1.234', '-5,50', '1 200,00 €'],
    [1234, -5.5, 1200],
  ],
  [
    ['1,234', '87'],
    ['1,234', 87],
  ],
  [
    ['1.234', '2.500'],
    ['1.234', '2.500'],
  ],
  [
    ['(12.00)', '7.00-', '$3', '19%', '+4.10'],
    [-12, -7, 3, 0.19, 4.1],
  ],
  [
    ['00417', '982', '4.50'],
    ['00417', '982', 4.5],
  ],
  [
    ['4012888888881881', '2-4', '(3)', '12 kg', '1.2.10', '01.03'],
    ['4012888888881881', '2-4', '(3)', '12 kg', '1.2.10', '01.03'],
  ],
  [
    ['03/04/2024', '7 May 2014'],
    ['03/04/2024', new Date('2014-05-07')],
  ],
  [
    ['03/04/2024', '25/04/2024'],
    [new Date('2024-04-03'), new Date('2024-04-25')],
  ],
])('in a workbook, the column %j is %j', (texts, values) => {
  expect(typedTables([texts.map((text) => [text])])[0].map(([{ value }]) => value)).toEqual(values);
});

test('whole numbers do not show whether 1.250 has decimals', () => {
  const rows = [
    ['1.250', '12'],
    ['2.500', '30'],
  ];
  expect(
    typedTables([rows])[0]
      .flat()
      .map(({ value }) => value),
  ).toEqual(['1.250', 12, '2.500', 30]);
});
