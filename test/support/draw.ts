// Test pictures, drawn afresh, and ways to read them back.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';

export const [RED, GREEN, BLUE, YELLOW] = [
  [200, 40, 40],
  [40, 160, 60],
  [40, 60, 200],
  [230, 210, 40],
];
/** In reading order. Any turn or mirror changes it. */
export const QUARTERS = [RED, GREEN, BLUE, YELLOW];

export function quarters(width = 200, height = 120, colours = QUARTERS) {
  const corners = sharp(Buffer.from(colours.flat()), { raw: { width: 2, height: 2, channels: 3 } });
  return corners.resize(width, height, { fit: 'fill', kernel: 'nearest' });
}

export const png = (width?, height?, colours?) => quarters(width, height, colours).png().toBuffer();

/** A different picture for each number. */
export const numbered = (n) => png(64, 64, [[n % 256, n >> 8, 7], GREEN, BLUE, YELLOW]);

export function noise(width, height, seed = 'noise') {
  const data = createHash('shake128', { outputLength: width * height * 3 })
    .update(seed)
    .digest();
  return sharp(data, { raw: { width, height, channels: 3 } });
}

export const cutPng = async () => (await noise(100, 100).png().toBuffer()).subarray(0, 9000);

export const svg = (width, height, body) =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`);

export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));

/** A PNG whose header claims this size. */
export async function claiming(width, height) {
  const bytes = await png();
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

/** The header and rows of a 32-bit bitmap of the quarters. An icon's states twice the height, for its mask. */
async function bitmap(side, statedHeight) {
  const rows = await quarters(side, side)
    .flip()
    .recomb([
      [0, 0, 1],
      [0, 1, 0],
      [1, 0, 0],
    ])
    .ensureAlpha()
    .raw()
    .toBuffer();
  const header = Buffer.alloc(40);
  for (const [at, value] of [40, side, statedHeight, 1 + (32 << 16)].entries()) header.writeUInt32LE(value, 4 * at);
  return Buffer.concat([header, rows]);
}

export async function bmp(side = 64) {
  const header = Buffer.alloc(14, 'BM\0\0\0\0\0\0\0\0\x36\0\0\0', 'latin1');
  const body = await bitmap(side, side);
  header.writeUInt32LE(14 + body.length, 2);
  return Buffer.concat([header, body]);
}

export async function ico(sides = [16, 64, 32]) {
  const bodies = await Promise.all(
    sides.map(async (side) => Buffer.concat([await bitmap(side, 2 * side), Buffer.alloc(side * 8)])),
  );
  let offset = 6 + 16 * sides.length;
  const entries = bodies.map((body, i) => {
    const entry = Buffer.from([sides[i], sides[i], 0, 0, 1, 0, 32, 0, ...Array(8).fill(0)]);
    entry.writeUInt32LE(body.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += body.length;
    return entry;
  });
  return Buffer.concat([Buffer.from([0, 0, 1, 0, sides.length, 0]), ...entries, ...bodies]);
}

/** Pages of 200×100 points, each with its quarters and a word. */
export function pdf(pages) {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, i) => `${3 + 2 * i} 0 R`).join(' ')}]>>`,
    ...pages.flatMap(({ colours, word }, i) => {
      const fills = colours.map(
        (rgb, q) => `${rgb.map((value) => value / 255).join(' ')} rg ${100 * (q % 2)} ${q < 2 ? 50 : 0} 100 50 re f`,
      );
      const stream = `${fills.join('\n')}\nBT /F 4 Tf 2 2 Td (${word}) Tj ET`;
      const font = '/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>';
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]${font}/Contents ${4 + 2 * i} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, i) => `${i + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
}

/** The colours at these points, given as shares of the size. Like many servers, it ignores orientation and profile. */
export async function coloursAt(image, points) {
  const bytes = Buffer.isBuffer(image) ? image : Buffer.from(image.base64, 'base64');
  const { data, info } = await sharp(bytes, { ignoreIcc: true })
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return points.map(([x, y]) => {
    const at = (Math.floor(y * info.height) * info.width + Math.floor(x * info.width)) * info.channels;
    return [...data.subarray(at, at + 3)];
  });
}

/** The largest error of any channel in the middle of any quarter. */
export async function errorFrom(wanted, image) {
  const seen = await coloursAt(image, [
    [0.25, 0.25],
    [0.75, 0.25],
    [0.25, 0.75],
    [0.75, 0.75],
  ]);
  return Math.max(...seen.flat().map((value, i) => Math.abs(value - wanted.flat()[i])));
}
