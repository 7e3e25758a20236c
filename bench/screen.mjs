// A drawn page of an order system, for comparisons and recordings.
import sharp from 'sharp';

export const ROW_HEIGHT = 40;
export const FIRST_ROW = 140;
export const BUTTON = { x: 40, y: 76, width: 120, height: 36 };

const CUSTOMERS = ['Harbour Books', 'Juniper Market', 'Old Mill Bakery', 'Northern Lamps', 'Quay Cycles'];
const print = (x, y, words, fill = '#1c2430') => `<text x="${x}" y="${y}" fill="${fill}">${words}</text>`;

export const orders = (count) =>
  Array.from({ length: count }, (_, n) => [
    `#${4100 + 7 * n}`,
    CUSTOMERS[n % 5],
    (19.5 + ((n * 7919) % 883)).toFixed(2),
  ]);

/** `slip` moves all the print by a part of a pixel, as another renderer would. */
export function drawScreen({
  width = 960,
  height = 540,
  rows = orders(9),
  nudge = 0,
  slip = 0,
  scale = 1,
  toast,
} = {}) {
  const table = rows.map((cells, n) => {
    const top = FIRST_ROW + n * ROW_HEIGHT;
    const rule = `<rect x="40" y="${top + ROW_HEIGHT - 1}" width="${width - 80}" height="1" fill="#d5dae1"/>`;
    return rule + cells.map((cell, i) => print(48 + slip + (i * width) / 3, top + 25, cell)).join('');
  });
  const body = [
    `<rect width="100%" height="100%" fill="white"/><rect width="100%" height="56" fill="#1f3a5f"/>`,
    print(40, 34, 'Orders', 'white'),
    `<g transform="translate(${BUTTON.x + nudge} ${BUTTON.y})">`,
    `<rect width="${BUTTON.width}" height="${BUTTON.height}" rx="6" fill="#2563eb"/>${print(40, 24, 'Save', 'white')}</g>`,
    ...table,
    toast ? `<rect x="${width - 400}" y="72" width="360" height="48" rx="6" fill="#b91c1c"/>` : '',
    toast ? print(width - 384, 102, toast, 'white') : '',
  ];
  const frame = `width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}"`;
  return sharp(
    Buffer.from(`<svg ${frame} font-family="DejaVu Sans" font-size="16">${body.join('')}</svg>`),
  ).removeAlpha();
}
