import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { deliveryRoutes } from '../../src/web/deliveries.ts';
import { fieldsOf } from '../../src/web/fields.ts';
import { parseTyped, spellingOf } from '../../src/web/page/table/spelling.ts';
import { withoutLine, withValue } from '../../src/web/table/corrections.ts';
import { sheetOf } from '../../src/web/table/sheet.ts';
import { tableOfTurn } from '../../src/web/table/table.ts';
import { fieldOf, linesOf, needsLook, valuesOf } from '../../src/web/table/values.ts';

const SEEDED = { seed: 1, numRuns: 300 };

test('the fields that an edit starts with give the schema that was asked', () => {
  const name = fc.constantFrom('total', 'due date', 'invoice number', 'alt text', 'weight [kg]', 'Betrag €', 'a:date');
  const type = fc.constantFrom('text', 'number', 'integer', 'boolean', 'date');
  const list = fc
    .uniqueArray(fc.tuple(name, type), { minLength: 1, selector: ([name]) => name })
    .map((fields) => fields.map((field) => field.join(':')).join(', '));
  fc.assert(
    fc.property(list, fc.option(list), (fields, columns) => {
      const schema = schemaOfFields(columns ? `${fields}, lines[${columns}]` : fields);
      expect(schemaOfFields(fieldsOf(schema))).toEqual(schema);
    }),
    SEEDED,
  );
});

test('the question whether a message arrived waits for the request that carries it', async () => {
  const answers = [];
  const app = deliveryRoutes().post('/turns', () => new Promise((answer) => answers.push(answer)));
  for (const id of ['a', 'b']) void app.request(`/turns?delivery=${id}`, { method: 'POST' });
  const arrivals = ['a', 'b', 'c'].map(async (id) => (await app.request(`/deliveries/${id}`)).json());
  expect(await arrivals[2]).toBe(false);
  for (const [i, status] of [200, 400].entries()) answers[i](new Response('', { status }));
  expect(await Promise.all(arrivals)).toEqual([true, false, false]);
});

test('a typed value is read as people write it, or refused with the cause', () => {
  const typed = ['12,50', '1.234,50', '€ 1,234.50', '-3', '.5', '1.2340', ' ', '12345678901234567890'];
  expect(typed.map((text) => parseTyped(text, 'number'))).toEqual([
    12.5,
    1234.5,
    1234.5,
    -3,
    0.5,
    1.234,
    null,
    typed.at(-1),
  ]);
  expect(parseTyped('1,234', 'integer')).toBe(1234);
  expect(() => parseTyped('1,234', 'number')).toThrow('Write 1.2340 or 1234.');
  expect(() => parseTyped('12 apples', 'number')).toThrow('Write a number');
  expect(['2024-03-31', '31.3.24', '31 March 2024', '3/31/2024'].map((text) => parseTyped(text, 'date'))).toEqual(
    Array(4).fill('2024-03-31'),
  );
  expect(parseTyped('03/04/2024', 'date', 'mdy')).toBe('2024-03-04');
  expect(() => parseTyped('03/04/2024', 'date')).toThrow('Write 2024-04-03 or 2024-03-04.');
  expect(() => parseTyped('2024-02-30', 'date')).toThrow('Write a date');
});

test('an amount is shown without being rounded', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ noNaN: true, min: -1e9, max: 1e9 })), (amounts) => {
      const values = amounts.map((value) => ({ value, kind: 'number', path: ['total'] }));
      expect(values.map(spellingOf(values)).map((text) => Number(text) + 0)).toEqual(amounts.map((it) => it + 0));
    }),
    SEEDED,
  );
});

test('a line keeps its own evidence and correction while others are removed, whatever a new answer says', () => {
  const schema = schemaOfFields('a/b[price:number]');
  const step = fc.tuple(fc.constantFrom('correct', 'remove'), fc.nat(11));
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), (steps) => {
      let expected = Array.from({ length: 12 }, (_, i) => ({ value: i, text: `line ${i}`, review: undefined }));
      const data = { 'a/b': expected.map(({ value }) => ({ price: value })) };
      const evidence = Object.fromEntries(
        expected.map(({ text }, i) => [`/a~1b/${i}/price`, { status: 'found', text }]),
      );
      const row = { answer: { data, evidence }, corrections: {} };
      for (const [action, number] of steps) {
        const [field, line] = [fieldOf(row, 'a/b'), number % expected.length];
        if (action === 'remove') {
          row.corrections['a/b'] = withoutLine(field, 'a/b', line);
          expected = expected.toSpliced(line, 1);
        } else {
          row.corrections['a/b'] = withValue(field, valuesOf(row, schema)[line], -1);
          expected[line] = { ...expected[line], value: -1, review: 'corrected' };
        }
      }
      row.answer = { data: { 'a/b': [{ price: 99 }] }, evidence: {} };
      const lines = linesOf(valuesOf(row, schema), 'a/b');
      expect(lines.map(([{ value, text, review }]) => ({ value, text, review }))).toEqual(expected);
    }),
    SEEDED,
  );
});

test('a list that does not add up and a doubtful null need a look, on the page and in the download', async () => {
  const schema = schemaOfFields('tip:number, tax:number, lines[price:number]');
  const box = { x: 1, y: 1, width: 9, height: 9 };
  const evidence = {
    '/tip': { status: 'doubtful', detail: 'Tip has a value.', box },
    '/tax': { status: 'doubtful', detail: 'Tax has a value.' },
    '/lines': { status: 'doubtful', detail: 'They add up to 1.' },
  };
  const turn = {
    id: 't',
    asked: [{ filename: 'a.pdf' }],
    steps: [],
    schema,
    evidence,
    data: { tip: null, tax: null, lines: [{ price: 1 }] },
  };
  const marked = tableOfTurn(turn, {}).rows[0].values.filter(needsLook);
  expect(marked).toMatchObject([{ label: 'tip', box }, { label: 'tax' }, { label: 'lines', kind: 'list' }]);
  const csv = async (list?) =>
    (await sheetOf({ turns: [turn], tables: [], corrections: {} }, { table: 't', kind: 'csv', list })).text();
  expect(await csv()).toContain('"tip (doubtful), tax (doubtful), lines (doubtful)"');
  expect(await csv('lines')).toContain('a.pdf,1,,lines (doubtful)');
});
