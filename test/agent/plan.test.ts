import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planRequest } from '../../src/agent/turn/plan.ts';
import { messagesFor } from '../../src/agent/turn/prompt.ts';
import { imagesOf } from '../../src/models/adapter.ts';
import { chat } from '../../src/models/chat/index.ts';
import { traitsOf } from '../../src/models/providers.ts';

/** Stands for real fitting, with each picture's size and number of tiles written in its `original`. */
const gallery = {
  fit: async ({ id, original }, { maxBytes, maxTiles }) => {
    const bytes = Math.min(original.bytes, maxBytes);
    const box = { x: 0, y: 0, width: 1, height: 1 };
    const image = () => ({
      type: 'image',
      mimeType: 'image/png',
      bytes,
      base64: 'A'.repeat(Math.ceil(bytes / 3) * 4),
      sha256: id,
      shows: box,
      scale: 1,
    });
    return { images: Array.from({ length: Math.min(original.tiles, maxTiles) }, image), changes: [], box, pages: 1 };
  },
};

const original = fc.record({ bytes: fc.integer({ min: 100, max: 60_000 }), tiles: fc.constantFrom(1, 1, 1, 3) });
const rounds = fc.array(fc.array(original, { maxLength: 6 }), { minLength: 1, maxLength: 10 });
const vision = fc.record({
  max_images: fc.integer({ min: 1, max: 8 }),
  max_request_bytes: fc.integer({ min: 60_000, max: 400_000 }),
});

test('whatever a model reads, each request is within its limits, and each picture is sent or noted by its id', async () => {
  await fc.assert(
    fc.asyncProperty(rounds, vision, async (rounds, vision) => {
      const traits = traitsOf({ provider: 'local', vision });
      const current = [{ role: 'user', parts: [{ type: 'text', text: 'Go.' }] }];
      const ids = [];
      for (const round of rounds) {
        const results = round.map((original) => {
          const id = `img_${ids.push(`img_${ids.length + 1}_`)}_`;
          return {
            role: 'tool',
            callId: id,
            isError: false,
            parts: [{ type: 'picture', picture: { id, source: 't', name: 'a', original, view: {} } }],
          };
        });
        current.push(
          {
            role: 'assistant',
            parts: results.map(({ callId }) => ({ type: 'tool-call', id: callId, name: 't', args: {} })),
          },
          ...results,
        );

        const plan = await planRequest({
          modelKey: 'm',
          traits,
          gallery,
          history: [],
          current,
          bans: [],
          fixedBytes: 200,
        });
        const prompt = { system: '', tools: [], messages: messagesFor(plan, traits) };
        const body = JSON.stringify(chat.body(prompt, { model: 'm', official: false }));
        const sent = imagesOf(prompt).map(({ sha256 }) => sha256);
        expect(sent.length).toBeLessThanOrEqual(vision.max_images);
        expect(Buffer.byteLength(body)).toBeLessThanOrEqual(vision.max_request_bytes);
        expect(ids.filter((id) => sent.includes(id) === body.includes(`[image not shown: a (id ${id})`))).toEqual([]);
        if (results.length) expect(sent).toContain(results[0].callId);
      }
    }),
    { seed: 5, numRuns: 150 },
  );
});
