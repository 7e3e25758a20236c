import sharp from 'sharp';
import { expect, test } from 'vitest';
import { cicpToSrgb } from '../../src/image/colour/cicp.ts';
import { prepareImage } from '../../src/index.ts';
import { coloursAt, errorFrom, fixture, noise, png, QUARTERS, quarters, svg } from '../support/draw.ts';

const bytesOf = ({ base64 }) => Buffer.from(base64, 'base64');
const PLACE = {
  IFD0: { ImageDescription: 'Harbour Street' },
  IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '59/1 19/1 0/1' },
};

test.each([
  ['PNG', () => png()],
  ['JPEG', () => quarters().jpeg().toBuffer()],
  ['PNG with an opaque alpha channel', () => quarters().ensureAlpha().png().toBuffer()],
  ['JPEG with an sRGB profile', () => quarters().withIccProfile('srgb').jpeg().toBuffer()],
  ['WebP', () => quarters().webp().toBuffer()],
  ['GIF', () => quarters().gif().toBuffer()],
])('a %s that needs nothing goes byte for byte', async (_, draw) => {
  const bytes = await draw();
  const { images, receipt } = await prepareImage(bytes, { provider: 'anthropic' });
  expect(bytesOf(images[0]).equals(bytes)).toBe(true);
  expect(receipt.changes).toEqual([]);
});

test.each(['jpeg', 'png', 'webp'])('a %s loses its metadata and its tail, and keeps its pixels', async (format) => {
  const tagged = await noise(64, 64)
    .withExif(PLACE)
    .withXmp('<x:xmpmeta>Harbour Street</x:xmpmeta>')
    .toFormat(format)
    .toBuffer();
  const { images, receipt } = await prepareImage(Buffer.concat([tagged, Buffer.from('Harbour Street')]), {
    provider: 'anthropic',
  });
  const sent = bytesOf(images[0]);
  expect(receipt.changes).toEqual(['metadata-removed']);
  expect(sent.includes('Harbour')).toBe(false);
  expect(await sharp(sent).metadata()).not.toHaveProperty('exif');
  expect((await sharp(sent).raw().toBuffer()).equals(await sharp(tagged).raw().toBuffer())).toBe(true);
});

test('a photo that is stored on its side arrives upright and within the edge', async () => {
  const stored = await sharp(await png(3000, 1500))
    .rotate(270)
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
  const { images, receipt } = await prepareImage(stored);
  expect(receipt).toMatchObject({ original: { width: 3000, height: 1500 }, sent: [{ width: 2000, height: 1000 }] });
  expect(receipt.changes).toEqual(expect.arrayContaining(['upright', 'resized']));
  expect(await errorFrom(QUARTERS, images[0])).toBeLessThan(5);
});

test.each([
  ['Display P3', () => quarters().withIccProfile('p3').png().toBuffer()],
  ['Display P3 that must shrink', () => quarters(2400, 1200).withIccProfile('p3').jpeg().toBuffer()],
  ['Display P3 in a HEIC', () => fixture('p3.heic')],
  ['16 bits', () => quarters().toColourspace('rgb16').png().toBuffer()],
])('%s arrives in the colours of sRGB', async (_, draw) => {
  const { images } = await prepareImage(await draw());
  expect(await errorFrom(QUARTERS, images[0])).toBeLessThan(7);
  expect(await sharp(bytesOf(images[0])).metadata()).toMatchObject({ depth: 'uchar', hasProfile: false });
});

test('HDR is mapped so that paper is near white, and Display P3 by its code regains its colour', () => {
  const convert = (rgb, cicp) => [
    ...cicpToSrgb({ data: Uint8Array.from(rgb), width: 1, height: 1, channels: 3 }, cicp).data,
  ];
  // 58% is paper white in PQ, and 75% in HLG.
  expect(convert([148, 148, 148], { primaries: 9, transfer: 16 })).toEqual([231, 231, 231]);
  expect(convert([191, 191, 191], { primaries: 9, transfer: 18 })).toEqual([231, 231, 231]);
  expect(convert([234, 51, 35], { primaries: 12, transfer: 13 }).map((value) => Math.round(value / 8))).toEqual([
    32, 0, 0,
  ]);
});

test.each([[['black']], [['white']], [['black', 'white']], [['black', 'white', 'gray']]])(
  '%s on transparency stays visible',
  async (inks) => {
    const bars = inks.map((ink, i) => `<rect x="${10 + 30 * i}" y="10" width="10" height="80" fill="${ink}"/>`);
    const { images, receipt } = await prepareImage(
      await sharp(svg(100, 100, bars.join('')))
        .png()
        .toBuffer(),
    );
    const [[ground], ...seen] = await coloursAt(images[0], [[0.02, 0.5], ...inks.map((_, i) => [0.15 + 0.3 * i, 0.5])]);
    expect(receipt.changes).toEqual(['flattened']);
    for (const [ink] of seen) expect(Math.abs(ink - ground)).toBeGreaterThan(48);
  },
);

test('a screenshot stays lossless where it fits, and a noisy one becomes a JPEG within the bytes', async () => {
  expect((await prepareImage(await png(2880, 1800))).images[0]).toMatchObject({ mimeType: 'image/png', width: 2000 });
  const [sent] = (await prepareImage(await noise(1900, 1900).png().toBuffer())).receipt.sent;
  expect(sent.mimeType).toBe('image/jpeg');
  expect(sent.bytes).toBeLessThanOrEqual(3_750_000);
});

test('a short edge is padded', async () => {
  const { images, receipt } = await prepareImage(await png(100, 4));
  expect([images[0].width, images[0].height, receipt.changes]).toEqual([100, 32, ['padded']]);
});

test('a long page comes as tiles, and the receipt says what is left of a longer one', async () => {
  const page = await prepareImage(await png(1280, 9000));
  expect(page.images.map(({ width }) => width)).toEqual(Array(5).fill(1280));
  expect(page.receipt.note).toBeUndefined();
  const longer = await prepareImage(await png(400, 60_000));
  expect(longer.images).toHaveLength(12);
  expect(longer.receipt.note).toBe('Only its first part was shown; the rest is --region 0,45600,400,14400.');
});

test('for the built-in model four tiles cover all of a long page, and the receipt warns of small print', async () => {
  const { images, receipt } = await prepareImage(await png(1280, 20_000), { provider: 'embedded' });
  expect(images).toHaveLength(4);
  expect(receipt.changes).not.toContain('cropped');
  expect(receipt.note).toMatch(/small print.*--region/);
});
