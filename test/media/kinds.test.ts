// One list of cases for every type of every kind. A new type needs a sample here.
import { readFile } from 'node:fs/promises';
import { describe, expect } from 'vitest';
import { ANY_SERVER_TYPES } from '../../src/image/limits.ts';
import { OutOfRange } from '../../src/image/unshowable.ts';
import { hasPictureName, kindOf, MEDIA_TYPES, typeByName } from '../../src/media/file-type.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { openFile } from '../../src/media/read.ts';
import { Source } from '../../src/media/source.ts';
import { MemoryStore } from '../../src/media/store.ts';
import { viewImageTool } from '../../src/tools/view-image.ts';
import { cardOf } from '../../src/transport/a2a/card.ts';
import { bmp, errorFrom, fixture, ico, pdf, png, QUARTERS, quarters, svg } from '../support/draw.ts';
import { film, H264 } from '../support/film.ts';
import { read, samples } from '../support/office.ts';
import { test } from '../support/world.ts';

const LIMITS = { types: ANY_SERVER_TYPES, maxEdge: 100, maxBytes: 1_000_000, maxTiles: 1, coverAll: false };
const ORIGIN = { source: 'message', name: 'a' };

const drawn = (format) => () => quarters().toFormat(format).toBuffer();
const filmed = (name, codec) => async (world) => readFile(await film(world, name, [[await png(), 0.2]], codec));
const square = (colour, i) =>
  `<rect x="${50 * (i % 2)}" y="${50 * (i >> 1)}" width="50" height="50" fill="rgb(${colour})"/>`;

/** Each shows `QUARTERS`. */
const SAMPLES = {
  'image/png': drawn('png'),
  'image/jpeg': drawn('jpeg'),
  'image/gif': drawn('gif'),
  'image/webp': drawn('webp'),
  'image/heic': () => fixture('srgb.heic'),
  'image/avif': drawn('avif'),
  'image/tiff': drawn('tiff'),
  'image/bmp': () => bmp(),
  'image/x-icon': () => ico([64]),
  'image/svg+xml': () => svg(100, 100, QUARTERS.map(square).join('')),
  'application/pdf': () => pdf([{ colours: QUARTERS, word: 'a' }]),
  'video/mp4': filmed('a.mp4', H264),
  'video/quicktime': filmed('a.mov', H264),
  'video/webm': filmed('a.webm', ['-c:v', 'libvpx']),
  'video/x-matroska': filmed('a.mkv', H264),
  'video/x-msvideo': filmed('a.avi', H264),
  ...Object.fromEntries(Object.entries(samples(await png())).map(([type, file]) => [type, async () => file])),
};

// Plain text has no signature, no picture and no end that could be missing.
const SIGNED_TYPES = MEDIA_TYPES.filter(({ mimeType }) => mimeType !== 'text/plain');

describe.for(SIGNED_TYPES.map((type) => [type.mimeType, type]))('%s', ([mimeType, type]) => {
  let made: Promise<Buffer> | undefined;
  const sample = (world) => (made ??= SAMPLES[mimeType](world));

  test('is known by its bytes and its names, and offered to callers and models', async ({ world }) => {
    expect((await Source.of(await sample(world))).type).toBe(type);
    expect(type.extensions).not.toHaveLength(0);
    for (const name of type.extensions.map((it) => `a.${it.toUpperCase()}`)) {
      expect([hasPictureName(name), typeByName(name)]).toEqual([true, type]);
    }
    expect(cardOf('a').defaultInputModes).toContain(mimeType);
    expect(viewImageTool.description).toContain(type.name ?? type.label);
  });

  const hasContents = kindOf(type).shownAs === 'contents';

  test.runIf(hasContents)('gives its words, and its picture as a file inside', async ({ world }) => {
    const { source, blocks, children } = await read(await sample(world));
    expect(blocks.join()).toContain('High tide');
    expect(await source.child(children[0])).toMatchObject({ type: { mimeType: 'image/png' } });
    expect(await errorFrom(QUARTERS, await children[0].read())).toBe(0);
  });

  test.skipIf(hasContents)('is shown in its colours, whatever it is named', async ({ world }) => {
    const path = world.file('misnamed.txt', await sample(world));
    const loader = new ImageLoader(new MemoryStore());
    const image = await loader.admit(() => openFile(path), ORIGIN, LIMITS);
    expect(image).toMatchObject({ id: expect.any(String), original: { mimeType } });
    const { images } = await loader.fit(image, LIMITS);
    expect(await errorFrom(QUARTERS, Buffer.from(images[0].base64, 'base64'))).toBeLessThan(40);
  });

  test('gives what it says it can, and no page beyond its last', async ({ world }) => {
    const source = await Source.of(await sample(world));
    const pages = (await source.has('pages')) || hasContents ? await source.pageCount() : 0;
    expect(Boolean(await source.video())).toBe(await source.has('video'));
    expect(Boolean(await source.text(1))).toBe(await source.has('text'));
    expect(await source.has('contents')).toBe(hasContents);
    await expect(hasContents ? source.contents(pages + 1) : source.page(pages + 1)).rejects.toBeInstanceOf(OutOfRange);
  });

  test('is withheld as damaged when only its start is there', async ({ world }) => {
    const start = (await sample(world)).subarray(0, 100);
    const picture = await new ImageLoader(new MemoryStore()).admit(start, ORIGIN, LIMITS);
    expect(picture).toMatchObject({ status: 'withheld', reason: 'damaged' });
  });
});
