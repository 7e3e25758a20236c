import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { prepareImage } from '../../src/index.ts';
import {
  BLUE,
  bmp,
  claiming,
  errorFrom,
  fixture,
  GREEN,
  ico,
  noise,
  pdf,
  png,
  QUARTERS,
  quarters,
  RED,
  svg,
  YELLOW,
} from '../support/draw.ts';

const REVERSED = QUARTERS.toReversed();
const quarterRects = QUARTERS.map(
  (rgb, q) => `<rect x="${50 * (q % 2)}%" y="${q < 2 ? 0 : 50}%" width="50%" height="50%" fill="rgb(${rgb})"/>`,
).join('');
const frames = async (format) =>
  sharp([await png(), await png(200, 120, REVERSED)], { join: { animated: true } })
    .toFormat(format)
    .toBuffer();

const FILES = {
  png,
  jpeg: () => quarters().jpeg().toBuffer(),
  gif: () => quarters().gif().toBuffer(),
  webp: () => quarters().webp().toBuffer(),
  avif: () => quarters().avif().toBuffer(),
  tiff: () => quarters().tiff({ compression: 'lzw' }).toBuffer(),
  heic: () => fixture('srgb.heic'),
  bmp,
  ico,
  svg: () => svg(200, 120, quarterRects),
  pdf: () => pdf([{ colours: QUARTERS, word: 'one' }]),
};

describe.each(Object.entries(FILES))('%s', (_, draw) => {
  test('arrives as a PNG or JPEG of the same picture', async () => {
    const { images, receipt } = await prepareImage(await draw());
    expect(receipt.status).toBe('ready');
    expect(images.map(({ mimeType }) => mimeType)).toEqual([expect.stringMatching(/png|jpeg/)]);
    expect(await errorFrom(QUARTERS, images[0])).toBeLessThan(8);
  });

  test('gives a region of itself, enlarged', async () => {
    const bytes = await draw();
    const { width, height } = (await prepareImage(bytes)).receipt.original;
    const region = { x: width / 2, y: 0, width: width / 2, height: height / 2 };
    const { images, receipt } = await prepareImage(bytes, { region });
    expect(receipt.changes).toContain('cropped');
    expect(images[0].width).toBeGreaterThan(width);
    expect(await errorFrom([GREEN, GREEN, GREEN, GREEN], images[0])).toBeLessThan(8);
  });

  test('is never sent when it is cut short', async () => {
    const bytes = await draw();
    // The icon's largest picture ends at four fifths of the file, and the rest is not needed.
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: Math.floor(bytes.length * 0.8) }), async (length) => {
        const { images, receipt } = await prepareImage(bytes.subarray(0, length));
        expect(images).toEqual([]);
        expect(receipt.reason).toMatch(/^(damaged|not-an-image)$/);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test('gives a receipt, never an exception, when a byte is changed', async () => {
    const bytes = await draw();
    await fc.assert(
      fc.asyncProperty(fc.nat(Math.min(bytes.length - 1, 400)), fc.nat(255), async (at, value) => {
        const { images, receipt } = await prepareImage(Buffer.from(bytes).fill(value, at, at + 1), { maxEdge: 256 });
        expect(images.length > 0).toBe(receipt.status === 'ready');
      }),
      { seed: 2, numRuns: 15 },
    );
  });
});

test.each([
  ['gif', () => frames('gif'), 'frame'],
  ['webp', () => frames('webp'), 'frame'],
  ['tiff', () => frames('tiff'), 'page'],
  ['pdf', () => pdf([QUARTERS, REVERSED].map((colours) => ({ colours, word: 'x' }))), 'page'],
])('a page of a %s is picked, and the receipt says how many there are', async (_, draw, noun) => {
  const bytes = await draw();
  const { images, receipt } = await prepareImage(bytes, { page: 2 });
  expect(await errorFrom(REVERSED, images[0])).toBeLessThan(8);
  expect(receipt.note).toBe(`This is ${noun} 2 of 2.`);
  expect((await prepareImage(bytes, { page: 3 })).receipt.detail).toBe('There is no page 3. The file has 2 pages.');
});

test('an icon gives its largest size', async () => {
  expect((await prepareImage(await ico([16, 64, 32]))).images[0].width).toBe(64);
});

test('an animated GIF that is cut between its frames is damaged', async () => {
  const gif = await sharp([await noise(64, 64, 'a').png().toBuffer(), await noise(64, 64, 'b').png().toBuffer()], {
    join: { animated: true },
  })
    .gif()
    .toBuffer();
  expect((await prepareImage(gif.subarray(0, gif.length * 0.8))).receipt.reason).toBe('damaged');
});

test('half a JPEG is damaged even with an end marker, while stray bytes between segments are not', async () => {
  const jpeg = await noise(300, 300).jpeg().toBuffer();
  const half = Buffer.concat([jpeg.subarray(0, jpeg.length >> 1), Buffer.from([0xff, 0xd9])]);
  expect((await prepareImage(half)).receipt.detail).toMatch(/ends early/);
  const table = jpeg.indexOf(Buffer.from([0xff, 0xc4]));
  const stray = Buffer.concat([jpeg.subarray(0, table), Buffer.from([0, 0]), jpeg.subarray(table)]);
  expect((await prepareImage(stray)).images[0].base64).toBe(jpeg.toString('base64'));
});

test('an SVG may start with a byte order mark and a long licence', async () => {
  const bytes = Buffer.concat([
    Buffer.from(`\ufeff<?xml version="1.0"?>\n<!-- ${'licence '.repeat(400)} -->\n`),
    svg(200, 120, quarterRects),
  ]);
  expect(await errorFrom([RED, GREEN, BLUE, YELLOW], (await prepareImage(bytes)).images[0])).toBeLessThan(3);
});

test.each([
  ['nothing', '', 'not-an-image', /empty/],
  [
    'an LFS pointer',
    'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n',
    'not-an-image',
    /git lfs pull/,
  ],
  ['a sign-in page', '\n<!DOCTYPE html><html></html>', 'not-an-image', /HTML/],
  ['text that starts like a bitmap', 'BMW makes cars, and has for a long time.', 'not-an-image', /not a picture/],
  ['a Photoshop file', '8BPS\0\x01', 'unsupported', /Photoshop.*Convert/],
])('%s is named for what it is', async (_, content, reason, detail) => {
  expect((await prepareImage(Buffer.from(content))).receipt).toMatchObject({
    reason,
    detail: expect.stringMatching(detail),
  });
});

test.each([
  ['PNG', () => claiming(40_000, 40_000)],
  ['SVG', () => svg(40_000, 40_000, '')],
  ['GIF', async () => (await FILES.gif()).fill(Buffer.from([0x40, 0x9c]), 6, 10)],
  ['BMP', async () => (await bmp()).fill(Buffer.from([0x40, 0x9c, 0, 0]), 18, 26)],
  [
    'JPEG',
    async () => {
      const jpeg = await FILES.jpeg();
      const size = jpeg.indexOf(Buffer.from([0xff, 0xc0])) + 5;
      return jpeg.fill(Buffer.from([0x9c, 0x40]), size, size + 4);
    },
  ],
])('a %s that declares 40,000×40,000 pixels is refused, naming the limit', async (_, draw) => {
  const { receipt } = await prepareImage(await draw());
  expect(receipt).toMatchObject({ reason: 'too-large', detail: expect.stringMatching(/40000×40000.*268 million/) });
});

test('a camera raw in a TIFF is unsupported, and its thumbnail is not sent in its place', async () => {
  const tiff = await FILES.tiff();
  const directory = tiff.readUInt32LE(4);
  const count = tiff.readUInt16LE(directory);
  const entry = (tag, value) => Buffer.from(Uint32Array.of(tag + (4 << 16), 1, value).buffer);
  const entries = [entry(254, 1), tiff.subarray(directory + 2, directory + 2 + 12 * count), entry(330, directory)];
  const raw = Buffer.concat([tiff, Buffer.from([count + 2, 0]), ...entries, Buffer.alloc(4)]);
  raw.writeUInt32LE(tiff.length, 4);
  expect((await prepareImage(raw)).receipt).toMatchObject({
    reason: 'unsupported',
    detail: expect.stringContaining('camera raw'),
  });
  // The same file, no longer marked as a preview.
  raw.writeUInt32LE(0, tiff.length + 10);
  expect((await prepareImage(raw)).receipt.status).toBe('ready');
});

/** sharp takes a resolution in pixels a millimetre. */
const atDpi = (picture, x, y) => picture.tiff({ compression: 'lzw', xres: x / 25.4, yres: y / 25.4 }).toBuffer();

test.each([
  [204, 98, 200, 250],
  [100, 200, 400, 120],
  [204, 196, 200, 120],
  [300, 1, 200, 120],
])('a TIFF of 200×120 at %i×%i dpi is sent as %i×%i', async (x, y, width, height) => {
  const bytes = await atDpi(quarters(), x, y);
  const { images, receipt } = await prepareImage(bytes);
  expect([images[0], receipt.original]).toMatchObject(Array(2).fill({ width, height }));
  expect(receipt.changes.includes('resized')).toBe(width * height > 200 * 120);
  expect(await errorFrom(QUARTERS, images[0])).toBeLessThan(8);
  const region = { x: width / 2, y: height / 2, width: width / 2, height: height / 2 };
  expect(await errorFrom(Array(4).fill(YELLOW), (await prepareImage(bytes, { region })).images[0])).toBeLessThan(8);
});

test('a fax is stretched on its later pages too, and along the right edge when it lies on its side', async () => {
  const pages = await atDpi(sharp([await png(), await png()], { join: { animated: true } }), 200, 100);
  expect((await prepareImage(pages, { page: 2 })).images[0]).toMatchObject({ width: 200, height: 240 });
  const turned = await atDpi(sharp(await png()).withMetadata({ orientation: 6 }), 200, 100);
  expect((await prepareImage(turned)).images[0]).toMatchObject({ width: 240, height: 200 });
});
