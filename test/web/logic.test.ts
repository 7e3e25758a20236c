import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schemaOfFields } from '../../src/turn/answer/fields.ts';
import { fieldsOf } from '../../src/web/fields.ts';
import { blocksOf } from '../../src/web/page/state/blocks.ts';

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

test('no turn is drawn twice, and one is left out only for a later one that takes its place', () => {
  const turn = fc.record({
    asked: fc.constantFrom('a', 'b', 'c').map((filename) => [{ filename }]),
    schema: fc.constantFrom(undefined, schemaOfFields('total'), schemaOfFields('vendor')),
    standalone: fc.boolean(),
    isRetry: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(turn, { maxLength: 30, size: 'max' }), (drawn) => {
      const turns = drawn.map((it, i) => ({ ...it, id: String(i), steps: [], state: 'stored' }));
      const blocks = blocksOf(turns);
      const shown = blocks.flatMap((block) => block.pile ?? block.turn);
      expect(new Set(shown).size).toBe(shown.length);
      for (const { pile = [] } of blocks) expect(new Set(pile.map(({ schema }) => schema)).size).toBeLessThan(2);
      for (const [i, one] of turns.entries()) {
        const asksAgain = ({ id, asked, schema }) =>
          Number(id) > i && schema === one.schema && asked[0].filename === one.asked[0].filename;
        expect(shown.includes(one) || turns[i + 1]?.isRetry || shown.some(asksAgain)).toBe(true);
      }
    }),
    SEEDED,
  );
});
