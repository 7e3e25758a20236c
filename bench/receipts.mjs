// Draws shop receipts whose contents are known. The same seed gives the same receipt, given the same fonts.
import { createHash } from 'node:crypto';
import sharp from 'sharp';

const NAMES = [
  'Maple',
  'Harbor',
  'Juniper',
  'Golden Gate',
  'Northside',
  'Blue Heron',
  'Okafor',
  'Lindqvist',
  'Red Fox',
];
const TRADES = ['Market', 'Cafe', 'Hardware', 'Books', 'Pharmacy', 'Bakery', 'Deli', 'Garden Centre', '& Sons'];
const STREETS = ['Elm Street', 'Station Road', 'Ocean Avenue', 'Mill Lane'];
const ITEMS = ['Coffee', 'Bagel', 'Notebook', 'Batteries', 'Olive oil', 'Soap', 'Gloves', 'Tea', 'Lamp', 'Apples'];
const FONTS = ['monospace', 'sans-serif', 'serif'];
const MONEY = [
  (cents) => decimal(cents, 'en-US'),
  (cents) => `$${decimal(cents, 'en-US')}`,
  (cents) => `£${decimal(cents, 'en-US')}`,
  (cents) => `${decimal(cents, 'de-DE')} €`,
];

/** Gives `{ png, transcript, truth: { vendor, date, total } }`. None has a phone number, cashier, tip or discount. */
export async function drawReceipt(seed) {
  const { between, pick } = dice(seed);
  const money = pick(MONEY);
  const name = `${pick(NAMES)} ${pick(TRADES)}`;
  const vendor = pick([name, name.toUpperCase()]);
  const date = new Date(Date.UTC(2025, 0, between(1, 365))).toISOString().slice(0, 10);

  const dearest = pick([900, 2500, 2500, 60_000]);
  const items = Array.from({ length: between(2, 7) }, () => ({ label: pick(ITEMS), cents: between(100, dearest) }));
  const subtotal = items.reduce((sum, { cents }) => sum + cents, 0);
  const tax = Math.round((subtotal * between(5, 20)) / 100);
  const total = subtotal + tax;
  const cash = Math.ceil((total + 1) / 1000) * 1000;

  const lines = [
    { centre: vendor, scale: pick([1, 1.2, 1.35]), bold: true },
    { centre: `${between(1, 250)} ${pick(STREETS)}` },
    { centre: date },
    { rule: true },
    ...items.map(({ label, cents }) => ({ left: label, right: money(cents) })),
    { rule: true },
    { left: 'Subtotal', right: money(subtotal) },
    { left: pick(['Tax', 'VAT']), right: money(tax) },
    { left: pick(['TOTAL', 'Total']), right: money(total), bold: pick([true, false]) },
    { left: 'Cash', right: money(cash) },
    { left: 'Change', right: money(cash - total) },
    { rule: true },
    { centre: pick(['Thank you!', 'Please come again']) },
  ];
  const style = { font: pick(FONTS), size: between(15, 30), paper: pick(['#fff', '#faf6ea', '#eee']) };
  const png = await sharp(Buffer.from(typeset(lines, style)))
    .png()
    .toBuffer();
  const transcript = lines.map(({ left = '', centre = '', right = '' }) => `${left}${centre} ${right}`).join('\n');
  return { png, transcript, truth: { vendor, date, total: total / 100 } };
}

function typeset(lines, { font, size, paper }) {
  const width = size * 25;
  const height = Math.round(size * 1.5 * (lines.length + 2));
  const drawn = lines.map(({ left, centre, right, rule, scale = 1, bold }, row) => {
    const y = size * 1.5 * (row + 1.5);
    if (rule) return `<path d="M${size} ${y - size / 3}H${width - size}" stroke="#444" stroke-dasharray="5"/>`;
    const style = `font-size="${size * scale}" font-weight="${bold ? 'bold' : 'normal'}"`;
    const text = (words, x, anchor) =>
      words ? `<text x="${x}" y="${y}" text-anchor="${anchor}" ${style}>${words.replaceAll('&', '&amp;')}</text>` : '';
    return text(left, size, 'start') + text(centre, width / 2, 'middle') + text(right, width - size, 'end');
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="${font}">
    <rect width="100%" height="100%" fill="${paper}"/>${drawn.join('')}</svg>`;
}

function decimal(cents, locale) {
  return (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
}

/** Random choices from a hash of the seed and a counter. */
export function dice(seed) {
  let rolls = 0;
  const roll = () => createHash('sha256').update(`${seed} ${rolls++}`).digest().readUInt32LE();
  const between = (least, most) => least + (roll() % (most - least + 1));
  return { between, pick: (choices) => choices[between(0, choices.length - 1)] };
}
