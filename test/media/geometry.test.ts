import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyOf, extend, union } from '../../src/image/geometry.ts';

test('a box that is extended in place is the union, to the last bit', () => {
  const length = fc.double({ min: 0, max: 10_000, noNaN: true });
  const region = fc.record({ x: length, y: length, width: length, height: length });
  const agrees = fc.property(region, region, (a, b) => {
    const box = copyOf(a);
    extend(box, b);
    expect(box).toEqual(union(a, b));
  });
  fc.assert(agrees, { seed: 1 });
});
