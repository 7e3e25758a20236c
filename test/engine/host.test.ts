import { setImmediate as settled } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { Host, type LocalModel } from '../../src/engine/host/host.ts';

let host: Host;
let log: string[];
beforeEach(() => {
  host = new Host();
  log = [];
});

/** Runs a job that ends when `work` does. */
function run(task: string, id: string, gigabytes: number, work: Promise<void> = Promise.resolve()): Promise<void> {
  const model: LocalModel<undefined, void> = {
    id,
    residentBytes: gigabytes * 1e9,
    async load() {
      if (id === 'damaged') throw new Error('Damaged.');
      log.push(`load ${id}`);
      return { run: () => work, release: async () => void log.push(`release ${id}`) };
    },
  };
  return host.run(task, async () => ({ model, input: undefined }), new AbortController().signal);
}

test('models that fit stay loaded, and a task has one at a time', async () => {
  await run('ocr', 'a', 0.5);
  await run('chat', 'b', 1.2);
  await run('ocr', 'a', 0.5);
  await run('chat', 'c', 1.2);
  expect(log).toEqual(['load a', 'load b', 'release b', 'load c']);
});

test('a running job holds up no model that fits beside it, and is not unloaded for one that does not', async () => {
  let finish = (): void => {};
  const chat = run(
    'chat',
    'a',
    1.2,
    new Promise((resolve) => {
      finish = resolve;
    }),
  );
  await run('ocr', 'small', 0.5);
  const large = run('ocr', 'large', 1);
  await settled();
  expect([log, host.isIdle]).toEqual([['load a', 'load small', 'release small'], false]);
  finish();
  await Promise.all([chat, large]);
  expect(log.slice(3)).toEqual(['release a', 'load large']);
});

test('a model that fails to load stops no later job', async () => {
  await expect(run('ocr', 'damaged', 1)).rejects.toThrow('Damaged.');
  await run('ocr', 'a', 1);
  expect(log).toEqual(['load a']);
});
