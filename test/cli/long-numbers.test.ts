import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { parseJsonExactly } from '../../src/base/long-numbers.ts';
import { AnswerFormat } from '../../src/turn/answer/answer-format.ts';
import { png } from '../support/draw.ts';
import { test } from '../support/world.ts';

const LONG = '12345678901234567891';

test('only a number that a double would change becomes a string', () => {
  const long = [LONG, `-${LONG}`, '9007199254740993', `1${'0'.repeat(23)}`, '12345678901234567.89', '1e400'];
  expect(parseJsonExactly(`[${long}]`)).toEqual(long);
  const usual = `[9007199254740991, 34.730, 0.000, -0.5, 1E3, 0.0000001, "a \\" ${LONG}", {"${LONG}": null}]`;
  expect(parseJsonExactly(usual)).toEqual(JSON.parse(usual));
  expect(parseJsonExactly(`{${LONG}: 1}`)).toBeUndefined();
  const keepsDigits = (n) => String(parseJsonExactly(`{"n": ${n}}`).n) === String(n);
  fc.assert(fc.property(fc.oneof(fc.bigInt(), fc.double({ noNaN: true, noDefaultInfinity: true })), keepsDigits), {
    seed: 1,
  });
});

test('a long number is held to the schema as a number', async () => {
  const parcels = {
    type: 'array',
    uniqueItems: true,
    items: { anyOf: [{ type: 'integer', minimum: 0 }, { type: 'null' }] },
  };
  const format = await AnswerFormat.compile({ properties: { 'a/b': parcels, code: { type: 'string' } } });
  const next = LONG.replace(/1$/, '2');
  expect(format.read(`{"a/b": [${LONG}, ${next}], "code": "${LONG}"}`)).toEqual({
    data: { 'a/b': [LONG, next], code: LONG },
  });
  for (const wrong of [`-${LONG}`, `${LONG}, ${LONG}`, '"12"'])
    expect(format.read(`{"a/b": [${wrong}]}`)).toHaveProperty('problem');
});

test('every digit reaches look, the sheets, send, the store, A2A and the webhook', async ({ world }) => {
  world.model();
  world.agent();
  world.server.otherwise = () => ({ text: `{"parcel": -${LONG}}` });
  const [answer, fields, picture] = [{ parcel: `-${LONG}` }, ['--fields', 'parcel:number'], await png()];
  world.file('a.png', picture);
  const look = (...flags) => world.mur(['look', 'Which?', 'a.png', ...fields, ...flags]);
  expect(JSON.parse((await look('--json')).stdout).answer).toEqual(answer);

  for (const _run of ['first', 'resumed']) await look('--each', '--out', 'r.jsonl');
  expect(JSON.parse(readFileSync(`${world.pics}/r.jsonl`, 'utf8')).answer).toEqual(answer);
  expect(world.server.requests).toHaveLength(2);
  expect((await look('--each', '--csv')).stdout).toContain(`a.png,-${LONG},`);

  const { id, data } = await world.send(['Which?', ...fields]);
  expect(data).toEqual(answer);
  const { fetch } = await world.expose();
  expect((await world.rpc('GetTask', { id })).result.metadata.data).toEqual(answer);
  const posted = await fetch('/webhook?text=Which&fields=parcel:number', { method: 'POST', body: picture });
  expect((await posted.json()).data).toEqual(answer);
});
