import { join } from 'node:path';
import { afterEach, expect, vi } from 'vitest';
import { MIGRATIONS } from '../../src/agent/store/migrations.ts';
import { Timeline } from '../../src/agent/store/timeline.ts';
import { Database } from '../../src/base/database.ts';
import { Coverage } from '../../src/watch/coverage.ts';
import { test } from '../support/world.ts';

afterEach(() => vi.useRealTimers());

function open(world) {
  vi.useFakeTimers({ toFake: ['Date'], now: 0 });
  const db = new Database(join(world.home, 'test.db'), MIGRATIONS);
  const timeline = new Timeline(db);
  const coverage = new Coverage(timeline, 'porch', () => {});
  coverage.watching();
  const gaps = () => timeline.list().map(({ at, until, reason }) => [Date.parse(at), Date.parse(until), reason]);
  return { db, timeline, coverage, gaps };
}

test('a clock that jumps ahead leaves a gap, and one that is turned back none', ({ world }) => {
  const { coverage, gaps } = open(world);
  for (const now of [3_600_000, 1000, 2000]) {
    vi.setSystemTime(now);
    coverage.watching();
  }
  expect(gaps()).toEqual([[0, 3_600_000, 'The machine was asleep, or its clock jumped ahead.']]);
});

test('after a kill, the gap includes the visit that was under way', ({ world }) => {
  const { timeline, coverage, gaps } = open(world);
  vi.setSystemTime(15_000);
  coverage.watching(new Date(2000));
  coverage.tick();
  timeline.noteStopped();
  expect(gaps()).toEqual([[2000, Number.NaN, 'The agent was not running.']]);
});

test('a watch that is removed and added again has a gap between', ({ world }) => {
  const { timeline, coverage, gaps } = open(world);
  coverage.stopped();
  vi.setSystemTime(1000);
  timeline.retireAllBut([]);
  vi.setSystemTime(900_000);
  const again = new Coverage(timeline, 'porch', () => {});
  again.watching();
  again.tick();
  expect(gaps()).toEqual([
    [0, 1000, 'The agent was not running.'],
    [1000, 900_000, 'The watch had been removed.'],
  ]);
});

test('a gap that cannot be written is written later, from its true start', ({ world }) => {
  const { db, coverage, gaps } = open(world);
  db.exec('PRAGMA query_only = ON');
  vi.setSystemTime(1000);
  coverage.failed('The disk is full.');
  expect(() => coverage.watching()).toThrow();
  db.exec('PRAGMA query_only = OFF');
  vi.setSystemTime(9000);
  coverage.watching();
  expect(gaps()).toEqual([[0, 9000, 'The disk is full.']]);
});

test('an outage whose reason changes is one gap, which names the present reason first', ({ world }) => {
  const { timeline, coverage, gaps } = open(world);
  coverage.failed('No stream.');
  const { revision } = timeline;
  coverage.failed('No answer.');
  expect(gaps()).toEqual([[0, Number.NaN, 'No answer. Before that: No stream.']]);
  expect(timeline.revision).not.toBe(revision);

  for (let i = 0; i < 50; i++) for (const reason of ['No answer.', 'No stream.']) coverage.failed(reason);
  vi.setSystemTime(5000);
  coverage.watching();
  coverage.failed('No login.');
  expect(gaps()).toEqual([
    [0, 5000, 'No stream. Before that: No answer.'],
    [5000, Number.NaN, 'No login.'],
  ]);
});

test('a gap names only its last few reasons, and sleep is one', ({ world }) => {
  const { coverage, gaps } = open(world);
  for (const reason of ['A.', 'B.', 'C.', 'D.']) coverage.failed(reason);
  vi.setSystemTime(3_600_000);
  coverage.watching();
  expect(gaps()).toEqual([[0, 3_600_000, 'The machine was asleep, or its clock jumped ahead. Before that: D. C. B.']]);
});

test('a reason that cannot be written is written later', ({ world }) => {
  const { db, coverage, gaps } = open(world);
  coverage.failed('No stream.');
  db.exec('PRAGMA query_only = ON');
  coverage.failed('No answer.');
  db.exec('PRAGMA query_only = OFF');
  coverage.tick();
  expect(gaps()).toEqual([[0, Number.NaN, 'No answer. Before that: No stream.']]);
});
