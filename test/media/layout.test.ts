import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../src/image/layout.ts';
import { byteCap, countToDrop, withinCount } from '../../src/media/budget.ts';

const OPTIONS = { seed: 3, numRuns: 2000 };
const edge = fc.oneof(fc.integer({ min: 1, max: 5000 }), fc.integer({ min: 1, max: 200_000 }));
const page = fc.record({
  size: fc.record({ width: edge, height: edge }),
  vectorScale: fc.constantFrom(undefined, 1, 2),
});
const limits = fc.record({
  maxEdge: fc.integer({ min: 64, max: 4000 }),
  maxTiles: fc.integer({ min: 1, max: 12 }),
  coverAll: fc.boolean(),
});

test('tiles stay within the limits, overlap, and cover their canvas in reading order', () => {
  fc.assert(
    fc.property(page, limits, (page, limits) => {
      const { canvas, tiles } = layOut(page, undefined, limits);
      const [at, length] = page.size.width > page.size.height ? ['x', 'width'] : ['y', 'height'];
      expect(tiles.length).toBeLessThanOrEqual(limits.maxTiles);
      expect(Math.max(...tiles.flatMap(({ width, height }) => [width, height]))).toBeLessThanOrEqual(limits.maxEdge);
      expect([tiles[0][at], tiles.at(-1)[at] + tiles.at(-1)[length]]).toEqual([0, canvas[length]]);
      for (const [i, tile] of tiles.slice(1).entries()) {
        expect(tile[at]).toBeGreaterThan(tiles[i][at]);
        expect(tile[at]).toBeLessThan(tiles[i][at] + tiles[i][length]);
      }
    }),
    OPTIONS,
  );
});

test('what the tiles do not reach is named as the rest, and asking for it gets further', () => {
  fc.assert(
    fc.property(page, limits, (page, limits) => {
      const { box, rest } = layOut(page, undefined, limits);
      if (!rest) return void expect(box).toEqual({ x: 0, y: 0, ...page.size });
      expect(limits.coverAll).toBe(false);
      expect([rest.x + rest.width, rest.y + rest.height]).toEqual([page.size.width, page.size.height]);
      expect(rest.x + rest.y).toBeGreaterThan(0);
      expect(rest.x <= box.width && rest.y <= box.height).toBe(true);
    }),
    OPTIONS,
  );
});

test('a region is clipped to the picture, and refused outside it', () => {
  const lay = (region) =>
    layOut({ size: { width: 100, height: 80 } }, region, { maxEdge: 2000, maxTiles: 12, coverAll: false });
  expect(lay({ x: 60, y: 70, width: 500, height: 500 })).toMatchObject({
    box: { width: 40, height: 10 },
    canvas: { width: 320, height: 80 },
  });
  expect(() => lay({ x: 100, y: 0, width: 5, height: 5 })).toThrow(/outside the picture, which is 100×80/);
});

test('new pictures go in order while they fit', () => {
  expect(withinCount([1, 3, 2, 1, 1], 5)).toEqual([true, true, false, true, false]);
});

test('the byte cap is the largest that makes all fit', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(5000), { maxLength: 20 }), fc.nat(40_000), (sizes, room) => {
      const total = (cap) => sizes.reduce((sum, size) => sum + Math.min(size, cap), 0);
      const cap = byteCap(sizes, room);
      expect(total(cap ?? Number.POSITIVE_INFINITY)).toBeLessThanOrEqual(room);
      if (cap !== undefined) expect(total(cap + 1)).toBeGreaterThan(room);
    }),
    OPTIONS,
  );
});

test('enough gives way, at least half of what fits stays, and the cut seldom moves', () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(100), (total, fitting) => {
      const kept = total - countToDrop(total, fitting);
      expect(kept).toBeLessThanOrEqual(fitting);
      expect(kept).toBeGreaterThanOrEqual(Math.min(total, fitting / 2));
    }),
    OPTIONS,
  );
  expect(new Set(Array.from({ length: 100 }, (_, total) => countToDrop(total, 19))).size).toBe(11);
});
