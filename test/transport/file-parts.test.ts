import { truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { readPath } from '../../src/media/open-path.ts';
import { fileParts } from '../../src/transport/client/file-parts.ts';
import { test } from '../support/world.ts';

test('a file that is too large to attach is refused by the limit that it really meets', async ({ world }) => {
  const files = [49 * 2 ** 20, 201e6, 10e6, 41e6].map((size, i) => {
    const name = world.file(`${i}.png`, '');
    truncateSync(name, size);
    return { name, read: (limit) => readPath(name, limit) };
  });
  expect((await fileParts(files, 'Look.')).map(({ metadata }) => metadata.withheld?.detail)).toEqual([
    'It is too large to attach. A message takes 50 MB of files. Name it by its path instead, and let the agent read it.',
    'The file is over the limit of 200 MB. Save a smaller copy.',
    undefined,
    expect.stringContaining('this one has 40.1 MB left'),
  ]);
});
