import { afterEach, expect, test, vi } from 'vitest';
import { snapshotTrigger } from '../../src/watch/triggers/snapshot.ts';
import { yard } from '../support/watch.ts';
import { serving } from '../support/world.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => vi.advanceTimersByTime(ms) }));
afterEach(() => vi.useRealTimers());

/** What a watch is told by a camera whose answers take so many seconds: `+` is watched, `-` a gap, and nothing undecided. */
async function reportsOf(seconds, every?) {
  vi.useFakeTimers({ toFake: ['performance'] });
  const [picture, waits] = [await yard(), [...seconds]];
  const url = await serving((_, response) => {
    if (!waits.length) return response.writeHead(503).end();
    vi.advanceTimersByTime(1000 * waits.shift());
    response.end(picture);
  });
  let reports = '';
  const events = snapshotTrigger(new URL(url), { id: 'porch', every }).events({
    signal: new AbortController().signal,
    onWatching: () => (reports += '+'),
    onFault: (reason) => (reports += reason.includes('too slowly') ? '-' : reason),
  });
  await expect(events.next()).rejects.toThrow('HTTP 503');
  return reports;
}

test.each([
  ['answers that slow down and recover', [0.1, 9, 9, 9, 0.1], undefined, '+---+'],
  ['a slow first answer', [9, 9], undefined, '--'],
  ['half the pace', [0.1, 4, 4, 4, 4], undefined, '+--'],
  ['uneven answers within the interval', [0.1, 1.9, 0.1, 1.9, 0.1, 1.9], undefined, '++++++'],
  ['one hiccup', [0.1, 3, 0.1, 0.1], undefined, '+++'],
  ['slow answers to a watch that looks seldom', [9, 9, 9], '10s', '+++'],
  ['answers in a second to a watch that would look more often', [1, 1, 1], '100ms', '+++'],
])('the reports of %s', async (_, seconds, every, reports) => expect(await reportsOf(seconds, every)).toBe(reports));
