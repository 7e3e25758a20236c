import { expect, test } from 'vitest';
import { Pace } from '../../src/watch/camera/pace.ts';

/** Frames from `from` to `to` seconds, each `[in the stream, by the clock]` in ms. */
const frames = (from, to, { every = 0.1, inStream = (second) => second } = {}) =>
  Array.from({ length: Math.round((to - from) / every) }, (_, i) => from + i * every).map((second) => [
    1000 * inStream(second),
    1000 * second,
  ]);

/** Over a minute: each gap's first and last second, as a watch would record them. */
function gapsIn(stream, everyMs = 500) {
  const [pace, gaps, waiting] = [new Pace(everyMs), [], [...stream]];
  let watched = 0;
  for (let second = 0; second < 60; second++) {
    while (waiting[0]?.[1] <= 1000 * second) pace.see(...waiting.shift());
    const timing = pace.take(1000 * second);
    const isOpen = gaps.at(-1)?.length === 1;
    if (timing === 'starved' && !isOpen) gaps.push([watched]);
    if (timing === 'in-time' && isOpen) gaps.at(-1).push(second);
    if (timing === 'in-time') watched = second;
  }
  return gaps;
}

const heldUntil = (second, stream) => stream.map(([ms]) => [ms, 1000 * second]);

test.each([
  ['a steady stream', frames(0, 60), []],
  ['a frame in two seconds', frames(0, 60, { every: 2 }), []],
  ['a hiccup', [...frames(0, 10), ...heldUntil(13, frames(10, 13)), ...frames(13, 60)], []],
  ['a clock that stands still', frames(0, 60, { inStream: () => Number.NaN }), []],
  ['a clock that starts anew', frames(0, 60, { inStream: (second) => second % 20 }), []],
  ['silence', frames(0, 10), [[10]]],
  ['lost frames', [...frames(0, 10), ...frames(20, 60)], [[10, 21]]],
  ['a late burst', [...frames(0, 10), ...heldUntil(20, frames(10, 20)), ...frames(20, 60)], [[10, 21]]],
  ['half the speed', [...frames(0, 10), ...frames(10, 60, { inStream: (second) => 5 + second / 2 })], [[10]]],
  ['a frame in four seconds', frames(0, 60, { every: 4 }), [[0]]],
])('the gaps of %s', (_, stream, gaps) => expect(gapsIn(stream)).toEqual(gaps));

test('a watch that looks seldom needs few frames', () => {
  expect(gapsIn(frames(0, 60, { every: 4 }), 5000)).toEqual([]);
});
