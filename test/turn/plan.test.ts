import fc from 'fast-check';
import { expect, test } from 'vitest';
import { imagesIn } from '../../src/models/adapter.ts';
import { anthropic } from '../../src/models/apis/anthropic/index.ts';
import { chat } from '../../src/models/apis/chat/index.ts';
import { gemini } from '../../src/models/apis/gemini/index.ts';
import { ollama } from '../../src/models/apis/ollama/index.ts';
import { responses } from '../../src/models/apis/responses/index.ts';
import { traitsOf } from '../../src/models/capabilities/providers.ts';
import { planRequest } from '../../src/turn/request/plan.ts';
import { messagesFor } from '../../src/turn/request/prompt.ts';

/** Stands for real fitting, with each picture's size and number of tiles written in its `original`. */
const loader = {
  fit: async ({ id, original }, { maxBytes, maxTiles }) => {
    const bytes = Math.min(original.bytes, maxBytes);
    const box = { x: 0, y: 0, width: 1, height: 1 };
    const image = () => ({
      type: 'image',
      mimeType: 'image/png',
      bytes,
      base64: 'A'.repeat(Math.ceil(bytes / 3) * 4),
      sha256: id,
      width: 100,
      height: 100,
      shows: box,
      scale: 1,
    });
    return {
      images: Array.from({ length: Math.min(original.tiles, maxTiles) }, image),
      changes: [],
      omissions: [],
      box,
      original,
      pages: 1,
    };
  },
};

const ADAPTERS = { anthropic, local: chat, openai: responses, gemini, ollama };

const original = fc.record({ bytes: fc.integer({ min: 100, max: 60_000 }), tiles: fc.constantFrom(1, 1, 1, 3) });
const originals = fc.array(original, { maxLength: 5 });
const turn = fc.record({
  words: fc.integer({ min: 1, max: 1500 }),
  attached: originals,
  rounds: fc.array(fc.array(fc.record({ original, isError: fc.boolean() }), { minLength: 1, maxLength: 5 }), {
    maxLength: 3,
  }),
});
const entry = fc.record({
  provider: fc.constantFrom(...Object.keys(ADAPTERS)),
  capabilities: fc.constantFrom(undefined, undefined, undefined, ['tools'], ['vision']),
  context_window: fc.integer({ min: 16_000, max: 60_000 }),
  vision: fc.record({
    max_images: fc.integer({ min: 1, max: 8 }),
    max_request_bytes: fc.integer({ min: 60_000, max: 400_000 }),
    tool_images: fc.constantFrom(undefined, undefined, 'relay', 'text'),
  }),
});

async function checkRequest(entry, history, current) {
  const traits = traitsOf(entry);
  const plan = await planRequest({
    modelKey: 'm',
    traits,
    loader,
    history,
    current,
    refusedImages: [],
    fixedBytes: 300,
  });
  const messages = messagesFor(plan, traits);
  const body = JSON.stringify(ADAPTERS[entry.provider].body({ system: '', tools: [], messages }, { model: 'm' }));
  const parts = messages.flatMap((message) => message.parts);
  const sent = imagesIn(parts).map(({ sha256 }) => sha256);

  expect(sent.length).toBeLessThanOrEqual(entry.vision.max_images);
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(entry.vision.max_request_bytes);
  expect(parts.reduce((sum, { text = '' }) => sum + text.length, 0) / 3).toBeLessThanOrEqual(entry.context_window);

  const waiting = [];
  for (const message of messages) {
    if (message.role === 'tool') expect(message.callId).toBe(waiting.shift());
    else expect(waiting).toEqual([]);
    waiting.push(...message.parts.flatMap((part) => (part.type === 'tool-call' ? part.id : [])));
  }
  expect(waiting).toEqual([]);

  const { dropped } = plan.turns;
  expect(body.includes('Left out for room')).toBe(dropped > 0);
  const ids = [...history.slice(dropped).flat(), ...current].flatMap(({ parts }) =>
    parts.flatMap(({ picture }) => picture?.id ?? []),
  );
  expect(ids.filter((id) => sent.includes(id) === body.includes(`[image not shown: a (id ${id})`))).toEqual([]);
  current.splice(0, current.length, ...plan.current);
  return sent;
}

test('for any history and limits, a request is within them, each call has its result, and each picture is sent or noted', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 8, size: 'max' }), entry, async (turns, entry) => {
      const { sees, toolImages } = traitsOf(entry);
      const history = [];
      let made = 0;
      const picture = (original) => ({
        type: 'picture',
        picture: { id: `img_${++made}_`, source: 't', name: 'a', original, view: {} },
      });
      for (const { words, attached, rounds } of turns) {
        const pictures = attached.map(picture);
        const current = [{ role: 'user', parts: [{ type: 'text', text: 'word '.repeat(words) }, ...pictures] }];
        const sent = await checkRequest(entry, history, current);
        if (sees && pictures.length) expect(sent).toContain(pictures[0].picture.id);
        for (const round of rounds) {
          const results = round.map(({ original, isError }, i) => ({
            role: 'tool',
            callId: `c${i}`,
            isError,
            parts: [picture(original)],
          }));
          const calls = results.map(({ callId }) => ({ type: 'tool-call', id: callId, name: 't', args: {} }));
          current.push({ role: 'assistant', parts: calls }, ...results);
          const sent = await checkRequest(entry, history, current);
          if (sees && toolImages !== 'text') expect(sent).toContain(results[0].parts[0].picture.id);
        }
        history.push([...current, { role: 'assistant', parts: [{ type: 'text', text: 'Done.' }] }]);
      }
    }),
    { seed: 5, numRuns: 200, endOnFailure: true },
  );
});
