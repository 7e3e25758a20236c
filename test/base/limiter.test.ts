import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Limiter } from '../../src/base/limiter.ts';

const MB = 2 ** 20;

/** Queues ten jobs that never end by themselves. Gives a way to fail each one that has started. */
function tenSlowJobs(limiter: Limiter, bytes: number): (() => void)[] {
  const started: (() => void)[] = [];
  const job = (): Promise<void> => new Promise((_, reject) => started.push(reject));
  for (let i = 0; i < 10; i++) limiter.reserve(bytes, () => limiter.pace(job)).catch(() => {});
  return started;
}

test('two of ten slow, heavy jobs run, and a small job passes the rest', async () => {
  const limiter = new Limiter(2);
  const started = tenSlowJobs(limiter, 60 * MB);
  await settled();
  // It gets a slot only when a lease has run out, which must not have started a third heavy job.
  expect(await limiter.reserve(MB, () => limiter.pace(async () => started.length))).toBe(2);
  started[0]?.();
  await expect.poll(() => started.length, { timeout: 60_000 }).toBe(3);
});

test('small jobs run as far as they fit, and one that fails frees its memory', async () => {
  const limiter = new Limiter(2);
  const started: (() => void)[] = [];
  const job = (): Promise<void> => new Promise((_, reject) => started.push(reject));
  for (let i = 0; i < 10; i++) limiter.reserve(30 * MB, job).catch(() => {});
  await settled();
  expect(started).toHaveLength(4);
  started[0]?.();
  await settled();
  expect(started).toHaveLength(5);
});

test('a heavy job that is canceled while it waits ends at once, and never starts', async () => {
  const limiter = new Limiter(1);
  const log: string[] = [];
  const running = limiter.reserve(60 * MB, () => settled().then(() => log.push('first')));
  const cancel = new AbortController();
  const waiting = limiter.reserve(60 * MB, async () => log.push('canceled'), cancel.signal);
  cancel.abort(new Error('Canceled.'));
  await expect(waiting).rejects.toThrow('Canceled.');
  expect(log).toEqual([]);
  await Promise.all([running, limiter.reserve(60 * MB, async () => log.push('last'))]);
  expect(log).toEqual(['first', 'last']);
});
