import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  BLOCK,
  COARSE_PEAK,
  quantize,
  quantizeByOutput,
  ZERO,
} from '../../src/engine/models/smolvlm/convert/quantize.ts';
import { leastProbability } from '../../src/engine/models/smolvlm/probability.ts';
import { endsInLoop } from '../../src/engine/models/smolvlm/repetition.ts';
import { Form } from '../../src/engine/models/smolvlm/structured/form.ts';
import { readNumber } from '../../src/engine/models/smolvlm/structured/numbers.ts';
import { shapeOf } from '../../src/engine/models/smolvlm/structured/shape.ts';
import { simplify } from '../../src/engine/models/smolvlm/structured/simplify.ts';

fc.configureGlobal({ seed: 20_240_611, numRuns: 500 });

test('a quantised weight is within half a step of the original', () => {
  const magnitude = fc.constantFrom(0, 1e-6, 1, 300);
  const block = fc.tuple(
    magnitude,
    fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: BLOCK, maxLength: BLOCK }),
  );
  fc.assert(
    fc.property(fc.array(block, { minLength: 1, maxLength: 3 }), (blocks) => {
      const weights = Float32Array.from(blocks.flatMap(([size, values]) => values.map((v) => (v * size) / 1e6)));
      const { levels, scales } = quantize(weights);
      return weights.every((weight, i) => {
        const index = Math.floor(i / BLOCK);
        const step = (blocks[index]?.[0] ?? 0) / 127;
        return Math.abs(((levels[i] ?? 0) - ZERO) * (scales[index] ?? 0) - weight) <= step * 0.501;
      });
    }),
  );
});

test.each([
  ['the least likely token counts', [{ ' Red': 0.9 }, { ' car': 0.6, ' bus': 0.3 }, { '.': 0.2 }], 0.6],
  ['another case is no doubt', [{ ' Res': 0.5, ' residual': 0.25, ' Ra': 0.1 }, { idual: 1 }], 0.75],
  ['another digit is', [{ ' ': 1 }, { 2: 0.5, 3: 0.4 }], 0.5],
  ['one letter is not the same word', [{ ' Apple': 0.5, ' A': 0.4 }], 0.5],
])("an answer's probability: %s", (_, steps, expected) => {
  const candidates = steps.map((step) => Object.entries(step).map(([text, probability]) => ({ text, probability })));
  expect(leastProbability(candidates)).toBe(expected);
});

describe('repetition', () => {
  const tokens = (minLength: number): fc.Arbitrary<number[]> =>
    fc.uniqueArray(fc.nat(50_000), { minLength, maxLength: 100, size: 'max' });

  test('any phrase that keeps coming is a loop, whatever came before', () => {
    fc.assert(
      fc.property(tokens(0), tokens(1), (before, phrase) => {
        const rounds = Math.max(3, Math.ceil(48 / phrase.length));
        return endsInLoop([...before, ...Array.from({ length: rounds }, () => phrase).flat()]);
      }),
    );
  });

  test('saying something twice is not', () => {
    fc.assert(fc.property(tokens(1), (phrase) => !endsInLoop([...phrase, ...phrase])));
  });

  test('nor are the zeros of a large number, or lines that differ only in their number', () => {
    expect(endsInLoop([1, ...Array(12).fill(0)])).toBe(false);
    expect(endsInLoop(Array.from({ length: 30 }, (_, line) => [100 + line, 7, 8, 9]).flat())).toBe(false);
  });
});

describe('reading a number', () => {
  const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'pt-BR', 'sv-SE');
  const cents = fc.oneof(fc.integer({ min: -99_999, max: 99_999 }), fc.integer()).filter((amount) => amount !== 0);

  test('an amount of money is read right, however its country writes it', () => {
    fc.assert(
      fc.property(locale, fc.constantFrom('USD', 'EUR', 'GBP', 'CHF'), cents, (where, currency, amount) => {
        const written = (amount / 100).toLocaleString(where, { style: 'currency', currency });
        expect(readNumber(written), written).toBe(amount / 100);
      }),
    );
  });

  test('any number is read right or not at all', () => {
    fc.assert(
      fc.property(locale, cents, fc.constantFrom(1, 10, 100, 1000), (where, amount, divisor) => {
        expect([amount / divisor, null]).toContain(readNumber((amount / divisor).toLocaleString(where)));
      }),
    );
  });

  test.each([
    ['$1,234.50', 1234.5],
    ['12,50 €', 12.5],
    ['$1,234', 1234],
    ['0.125 kg', 0.125],
    ['Rs.50', 50],
    ['$.99', 0.99],
    ['37%', 37],
    ['Four', 4],
    ...[
      '1,234',
      '1.234 €',
      '3,27 + 4,35',
      '2025-02-12',
      '12:30',
      '1/2',
      '2 million',
      '(12.50)',
      '12.50-',
      'a dozen',
    ].map((text) => [text, null] as const),
  ])('%s is %s', (text, value) => {
    expect(readNumber(text)).toBe(value);
  });
});

describe('schemas', () => {
  test.each([
    [{ type: ['number', 'null'], description: 'in euros' }, 'scalar'],
    [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, 'scalar'],
    [{ type: 'array', items: { type: 'string' } }, 'list'],
    [{ type: 'object', properties: { a: { $ref: '#/$defs/a' } }, $defs: { a: {} } }, 'record'],
    [{ type: 'object', properties: { next: { $ref: '#' } } }, 'other'],
    [{ $ref: '#/$defs/a', $defs: { a: { type: 'array', items: { $ref: '#/$defs/a' } } } }, 'other'],
    [{ type: 'string', maxLength: 3 }, 'other'],
    [{ type: 'array', items: { type: 'string' }, minItems: 2 }, 'other'],
  ])('%j is filled as %s', (schema, kind) => {
    expect(shapeOf(simplify(schema)).kind).toBe(kind);
  });

  test('the format keyword is dropped, but not a property of that name', () => {
    const schema = { properties: { format: { type: 'string', format: 'date' } } };
    expect(simplify(schema)).toEqual({ properties: { format: { type: 'string' } } });
  });
});

test("an output's weights become a column, each within half a step and within what AVX2 can add", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 12, maxLength: 12 }), (weights) => {
      const { levels, scales } = quantizeByOutput(Float32Array.from(weights), 3);
      for (const [i, weight] of weights.entries()) {
        const [level, scale] = [levels[(i % 4) * 3 + (i >> 2)], scales[i >> 2]];
        expect(Math.abs(level)).toBeLessThanOrEqual(COARSE_PEAK);
        expect(Math.abs(level * scale - weight)).toBeLessThanOrEqual(scale * 0.501);
      }
    }),
    { seed: 8 },
  );
});

describe('a list of rows', () => {
  const rows = { type: ['array', 'null'], items: { type: 'object', properties: { name: { type: 'string' } } } };
  const schema = {
    type: 'object',
    properties: { lines: rows, paid: { type: 'boolean' } },
    required: ['lines', 'paid'],
  };
  async function filled(text, finishReason) {
    const form = new Form({
      askForJson: async () => ({ text, finishReason, probability: 1 }),
      askWhether: async () => 1,
    });
    return { answer: await form.fill({ path: [], schema }), form };
  }

  test('may end in a comma, as the grammar allows', async () => {
    const { answer } = await filled('[{ "name": "a,] \\",}" }, ]', 'stop');
    expect(answer).toEqual({ lines: [{ name: 'a,] ",}' }], paid: true });
  });

  test('that was wound up is unsure, and the answer is not cut off', async () => {
    const { form } = await filled('[{ "name": "a" },]', 'repetition');
    expect([form.confidence['/lines'], form.finishReason]).toEqual([0, 'stop']);
  });

  test('that was never closed costs no other field', async () => {
    const { answer, form } = await filled('[{ "name": "a', 'length');
    expect([answer, form.finishReason]).toEqual([{ lines: null, paid: true }, 'length']);
  });
});
