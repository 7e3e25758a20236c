import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlaps, placeBadges } from '../../src/image/marks/badges.ts';
import { drawMarks } from '../../src/image/marks/draw.ts';

const PICTURE = { width: 200, height: 140 };
const box = fc
  .tuple(fc.nat(199), fc.nat(139), fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 60 }))
  .map(([x, y, width, height]) => ({ x, y, width: Math.min(width, 200 - x), height: Math.min(height, 140 - y) }));

/** Each pixel tells its own place, and none has the colour of a mark or of the margin. */
const ruled = {
  ...PICTURE,
  channels: 3,
  data: Buffer.from(Array.from({ length: 200 * 140 }, (_, i) => [i % 200, Math.floor(i / 200), 7]).flat()),
};

test('a number lies on no box and on no other number, however they are crowded or nested', () => {
  const property = fc.property(fc.array(box, { minLength: 1, maxLength: 30 }), (boxes) => {
    const marks = boxes.map((box) => ({ box, frame: box, size: { width: 20, height: 22 } }));
    const places = placeBadges(marks, { picture: PICTURE, detailAt: () => 0 }).map(({ place }) => place);
    return places.every((place) => [...boxes, ...places].every((it) => it === place || !overlaps(it, place)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('no pixel of a box changes, and the picture is whole, at an edge or beside another box too', async () => {
  const apart = fc
    .array(box, { minLength: 1, maxLength: 12 })
    .map((all) => all.filter((it, i) => !all.slice(0, i).some((other) => overlaps(it, other))));
  const property = fc.asyncProperty(apart, async (boxes) => {
    const marks = boxes.map((it, i) => ({ number: i + 1, boxes: [it] }));
    const { data, width, height } = await drawMarks(ruled, marks);
    expect([width >= 200, height >= 140]).toEqual([true, true]);
    const bytes = Buffer.from(data);
    for (const { x, y, width: across, height: down } of boxes) {
      for (let row = y; row < y + down; row++) {
        if (!bytes.includes(ruled.data.subarray(3 * (200 * row + x), 3 * (200 * row + x + across)))) return false;
      }
    }
    return bytes.includes(Buffer.from([230, 0, 126]));
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('labels go under the picture, as text and never as markup', async () => {
  const boxes = [{ x: 60, y: 60, width: 20, height: 20 }];
  const heightWith = async (label) => (await drawMarks(ruled, [{ number: 1, label, boxes }])).height;
  expect(await heightWith(undefined)).toBe(140);
  const oneLine = await heightWith('Fuse');
  expect(oneLine).toBeGreaterThan(140);
  expect(await heightWith('<span size="90000">& <')).toBe(oneLine);
  expect(await heightWith('word '.repeat(40))).toBeGreaterThan(oneLine);
});
