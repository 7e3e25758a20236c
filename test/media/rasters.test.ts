import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { chunkOf } from '../../src/image/containers/png.ts';
import { prepareImage } from '../../src/index.ts';
import { coloursAt, errorFrom, noise, png, QUARTERS, quarters } from '../support/draw.ts';

const raw = (values) => Buffer.from(values.buffer);

/** A TIFF of 80×40 in four upright bands. A tag's value is a number, or [type, count, bytes]. */
function tiff(Samples, bands, { channels = 1, big = false, tags = {} } = {}) {
  const data = raw(Samples.from({ length: 3200 * channels }, (_, i) => bands[Math.floor((i / channels / 20) % 4)]));
  const word = (value) => raw(big ? BigUint64Array.of(BigInt(value)) : Uint32Array.of(value));
  const entries = Object.entries({
    ...{ 256: 80, 257: 40, 258: 8 * Samples.BYTES_PER_ELEMENT, 262: channels > 1 ? 2 : 1, 273: 512, 277: channels },
    ...{ 279: data.length, 339: { U: 1, I: 2, F: 3 }[Samples.name[0]], ...tags },
  }).map(([tag, value]) => {
    const [type, count, bytes] = Array.isArray(value) ? value : [4, 1, word(value)];
    return Buffer.concat([raw(Uint16Array.of(Number(tag), type)), word(count), bytes]);
  });
  const start = big ? ['II+\0\b\0\0\0', word(16), word(entries.length)] : ['II*\0', word(8), [entries.length, 0]];
  return Buffer.concat([Buffer.concat([...start.map((part) => Buffer.from(part)), ...entries], 512), data]);
}

async function greysOf(bytes, options?) {
  const { images, receipt } = await prepareImage(bytes, options);
  const middles = [1, 3, 5, 7].map((eighth) => [eighth / 8, 0.5]);
  return { greys: (await coloursAt(images[0], middles)).map(([red]) => red), note: receipt.note };
}

describe('values that would not show', () => {
  test.each([
    [Float32Array, [800, 1000, 1200, 1400], 1],
    [Float32Array, [0, 0.25, 0.5, 0.75], 1],
    [Float32Array, [800, 1000, 1200, 1400], 3],
    [Uint32Array, [100_000, 200_000, 300_000, 400_000], 1],
    [Int32Array, [-100_000, 0, 100_000, 200_000], 1],
    [Int16Array, [-900, -300, 300, 900], 1],
    [Int8Array, [-90, -30, 30, 90], 1],
    [Uint16Array, [100, 400, 700, 1000], 1],
    [Uint16Array, [100, 400, 700, 1000], 3],
    [Uint16Array, [30_000, 30_100, 30_200, 30_300], 1],
  ])('are scaled in a TIFF of %o: %j in %i channels', async (Samples, bands, channels) => {
    expect(await greysOf(tiff(Samples, bands, { channels }))).toEqual({
      greys: [0, 85, 170, 255],
      note: `Its values are scaled to be visible: ${bands[0]} and below is black, ${bands[3]} and above is white.`,
    });
  });

  test('are scaled in a grey PNG', async () => {
    const depths = await sharp(tiff(Uint16Array, [100, 400, 700, 1000]))
      .toColourspace('grey16')
      .png()
      .toBuffer();
    expect((await greysOf(depths)).greys).toEqual([0, 85, 170, 255]);
  });

  test('keep the scale of the page in a region', async () => {
    const region = { x: 22, y: 0, width: 16, height: 40 };
    expect((await greysOf(tiff(Float32Array, [0, 10, 20, 30]), { region })).greys).toEqual([85, 85, 85, 85]);
  });

  test.each([Number.NaN, -3.4e38, -9999])('are not flattened by gaps marked %d', async (gap) => {
    const tags = { 42113: [2, 6, Buffer.from('-9999\0\0\0')] };
    expect((await greysOf(tiff(Float32Array, [gap, 10, 20, 40], { big: true, tags }))).greys).toEqual([0, 0, 85, 255]);
  });

  test('do not include those of an ordinary 16-bit scan', async () => {
    const greys = [40, 100, 160, 220];
    const values = greys.map((grey) => grey * 257);
    expect(await greysOf(tiff(Uint16Array, values))).toEqual({ greys, note: undefined });
  });
});

test('a BigTIFF with oblong pixels is stretched', async () => {
  const tags = { 282: [5, 1, raw(Uint32Array.of(200, 1))], 283: [5, 1, raw(Uint32Array.of(100, 1))] };
  const { images } = await prepareImage(tiff(Uint8Array, [0, 80, 160, 240], { big: true, tags }));
  expect(images[0]).toMatchObject({ width: 80, height: 80 });
});

describe.each([false, true])('a JPEG without its end marker (progressive: %s)', (progressive) => {
  const photo = () => noise(96, 96).jpeg({ progressive }).toBuffer();

  test('is sent with one', async () => {
    const jpeg = await photo();
    expect((await prepareImage(jpeg.subarray(0, -2))).images[0].base64).toBe(jpeg.toString('base64'));
    expect((await prepareImage(jpeg.subarray(0, -1))).receipt.status).toBe('ready');
  });

  test('is refused when it lacks more, even a whole scan, and even for a region', async () => {
    const jpeg = await photo();
    const examples: [number][] = [[jpeg.lastIndexOf(Buffer.from([0xff, 0xda]))], [jpeg.length - 4]];
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 4, max: jpeg.length - 4 }), async (length) => {
        const region = { x: 0, y: 0, width: 8, height: 8 };
        expect((await prepareImage(jpeg.subarray(0, length), { region })).receipt.detail).toMatch(/ends early/);
      }),
      { seed: 1, numRuns: 30, examples },
    );
  });
});

test.each([
  [0x02_0002, 'It holds 2 views, such as a stereo pair, and only the first is shown.'],
  [0x01_0001, undefined],
])('a multi-picture JPEG of type %i names its other views, but no preview', async (type, note) => {
  const jpeg = await quarters().jpeg().toBuffer();
  const index = raw(Uint32Array.of(0x7_b002, 32, 26, 0, type, 0, 0, 0, type, 0, 0, 0));
  const segment = Buffer.from('\xff\xe2\0\x40MPF\0II*\0\b\0\0\0\x01\0', 'latin1');
  const mpo = Buffer.concat([jpeg.subarray(0, 2), segment, index, jpeg.subarray(2), jpeg]);
  expect((await prepareImage(mpo)).receipt).toSatisfy((receipt) => receipt.status === 'ready' && receipt.note === note);
});

const withChunks = (file, ...chunks) => Buffer.concat([file.subarray(0, 33), ...chunks, file.subarray(33)]);

test.each(['jpeg', 'webp', 'tiff', 'png'] as const)('a damaged colour profile in a %s is named', async (format) => {
  const file = await quarters().withIccProfile('p3').toFormat(format).toBuffer();
  expect((await prepareImage(file)).receipt.note).toBeUndefined();
  const damaged =
    format === 'png'
      ? withChunks(await png(), chunkOf('iCCP', Buffer.from('icc\0\0nonsense')))
      : file.fill(0, file.indexOf('acsp'), file.indexOf('acsp') + 200);
  expect((await prepareImage(damaged)).receipt.note).toMatch(/colour profile is damaged/);
});

test('a PNG that states Display P3 by code is converted', async () => {
  const file = withChunks(await png(), chunkOf('cICP', Buffer.from([12, 13, 0, 1])));
  const [[red]] = await coloursAt((await prepareImage(file)).images[0], [[0.25, 0.25]]);
  expect(red).toBeCloseTo(218, -0.5);
});

test('an animated PNG shows its first frame, and not the stand-in for old viewers', async () => {
  const [standIn, frame] = [await png(200, 120, QUARTERS.toReversed()), await png()];
  const numbers = (...values) => raw(Uint32Array.from(values)).swap32();
  const file = Buffer.concat([
    withChunks(standIn, chunkOf('acTL', numbers(1, 0))).subarray(0, -12),
    chunkOf('fcTL', numbers(0, 200, 120, 0, 0, 0), Buffer.alloc(2)),
    chunkOf('fdAT', numbers(1), frame.subarray(frame.indexOf('IDAT') + 4, -16)),
    chunkOf('IEND'),
  ]);
  expect(await errorFrom(QUARTERS, (await prepareImage(file)).images[0])).toBe(0);
});
