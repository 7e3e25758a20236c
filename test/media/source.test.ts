import { open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { ANY_SERVER_TYPES, MAX_DECODE_SECONDS } from '../../src/image/limits.ts';
import { prepareImage } from '../../src/index.ts';
import { caption, receiptFor } from '../../src/media/captions.ts';
import { inWorker } from '../../src/media/decoders/pool.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { describeOmissions } from '../../src/media/omissions.ts';
import { MemoryStore } from '../../src/media/store.ts';
import { viewImageTool } from '../../src/tools/view-image.ts';
import { bmp, pdf, png, QUARTERS } from '../support/draw.ts';
import { test } from '../support/world.ts';

const LIMITS = { types: ANY_SERVER_TYPES, maxEdge: 400, maxBytes: 1_000_000, maxTiles: 2, coverAll: false };
const ORIGIN = { source: 'message', name: 'a' };
const book = (pages, word = 'page') =>
  pdf(Array.from({ length: pages }, (_, i) => ({ colours: QUARTERS, word: `${word}${i + 1}` })));
const newLoader = () => new ImageLoader(new MemoryStore());

test('a document is read once for all its pages, and again when it has changed', async ({ world }) => {
  const path = join(world.home, 'book.pdf');
  await writeFile(path, book(3));
  const loader = newLoader();
  let reads = 0;
  const file = async () => {
    const handle = await open(path);
    const read = handle.read.bind(handle);
    return Object.assign(handle, { read: (...args) => ++reads && read(...args) });
  };
  const textOf = async (page) => (await loader.fit(await loader.admit(file, ORIGIN, LIMITS, { page }), LIMITS)).text;

  expect(await Promise.all([1, 2, 3].map(textOf))).toEqual(['page1', 'page2', 'page3']);
  // Its head, which tells a video from the rest, and then all of it.
  expect(reads).toBe(2);
  const image = await loader.admit(file, ORIGIN, LIMITS);
  expect(await loader.sourceOf(image)).toBe(await loader.open(file));

  await writeFile(path, book(3, 'new'));
  expect([await textOf(2), reads]).toEqual(['new2', 4]);
});

test('the last of 10,000 pages opens, and 10,001 are refused', async () => {
  const source = await newLoader().open(book(10_000));
  expect((await source.text(10_000)).words[0].text).toBe('page10000');
  expect((await prepareImage(book(10_001))).receipt).toMatchObject({
    reason: 'too-large',
    detail: 'It has 10,001 pages, over the limit of 10,000. Split it into parts.',
  });
});

test('a region that runs over the edge is recorded as clipped, under the same id', async () => {
  const [loader, bytes] = [newLoader(), await png(3000, 200)];
  const zoom = (width) => loader.admit(bytes, ORIGIN, LIMITS, { region: { x: 1500, y: 0, width, height: 100 } });
  const over = await zoom(3000);
  expect(over.view.region).toEqual({ x: 1500, y: 0, width: 1500, height: 100 });
  expect(over.id).toBe((await zoom(1500)).id);
});

test.for([
  ['page', { page: 9 }, 'There is no page 9. The file has 4 pages.'],
  ['region', { region: { x: 900, y: 0, width: 5, height: 5 } }, 'lies outside the picture, which is 200×100'],
])('a %s that does not exist fails a tool call, and withholds a prepared picture', async ([part, view, words]) => {
  const loader = newLoader();
  const context = {
    show: async (input, origin, asked) => ({ picture: await loader.admit(input, origin, LIMITS, asked) }),
    recall: () => ({ name: 'a.pdf', view: {}, content: book(4) }),
  };
  const { parts, isError } = await viewImageTool.run({ id: 'img_1', ...view }, context);
  expect([isError, parts]).toEqual([true, [{ type: 'text', text: expect.stringContaining(words) }]]);
  expect((await prepareImage(book(4), view)).receipt).toMatchObject({ reason: 'not-found', outOfRange: part });
});

test.for([
  [false, 'rest', /--region 0,\d+,100,\d+\.$/, /call view_image with the region x 0/],
  [true, 'small-print', /--region shows a part/, /small print may be lost\.$/],
])(
  'what tiles leave out is worded for each audience (coverAll: %s)',
  async ([coverAll, kind, forTerminal, forModel]) => {
    const [loader, limits] = [newLoader(), { ...LIMITS, coverAll }];
    const image = await loader.admit(await png(100, 9000), ORIGIN, limits);
    const fit = await loader.fit(image, limits);
    const { note, omissions } = receiptFor(image, fit, 'ready');
    expect(omissions).toMatchObject([{ kind }]);
    expect(note).toMatch(forTerminal);
    expect(caption(image, fit)).toMatch(forModel);
    expect(describeOmissions(omissions, 'page')).toEqual([expect.not.stringMatching(/--|view_image/)]);
  },
);

test('the time for a decode starts only when a thread is free for it', async () => {
  const bytes = await bmp();
  const timer = vi.spyOn(globalThis, 'setTimeout');
  const started = () => timer.mock.calls.filter(([, ms]) => ms === MAX_DECODE_SECONDS * 1000).length;
  const jobs = Array.from({ length: 20 }, () => inWorker('bmp', { bytes }));
  await Promise.race(jobs);
  expect(started()).toBeLessThan(10);
  await Promise.all(jobs);
  expect(started()).toBe(20);
  timer.mockRestore();
});

test('a decode that passes its time is ended, and the next one is not', async () => {
  const bytes = await bmp();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const late = inWorker('bmp', { bytes });
  // No answer of a thread comes between promises.
  while (!vi.getTimerCount()) await Promise.resolve();
  vi.advanceTimersByTime(MAX_DECODE_SECONDS * 1000);
  vi.useRealTimers();
  await expect(late).rejects.toThrow('aborted');
  expect((await inWorker('bmp', { bytes })).channels).toBe(4);
});

test('large files that wait in the store for their turn are all admitted, with a small one', async () => {
  const loader = newLoader();
  const small = await png();
  const large = [1, 2, 3].map((n) =>
    loader.stored({
      sha256: loader.spool(Buffer.concat([small, Buffer.alloc(9 * 2 ** 20, n)])),
      provenance: 'original',
    }),
  );
  const pictures = await Promise.all([...large, small].map((input) => loader.admit(input, ORIGIN, LIMITS)));
  expect(new Set(pictures.map(({ id }) => id)).size).toBe(4);
  expect(pictures.filter((picture) => 'reason' in picture)).toEqual([]);
});
