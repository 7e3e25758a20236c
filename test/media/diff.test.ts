import fc from 'fast-check';
import sharp from 'sharp';
import { expect } from 'vitest';
import { BUTTON, drawScreen, FIRST_ROW, orders, ROW_HEIGHT } from '../../bench/screen.mjs';
import { differences } from '../../src/image/diff/differences.ts';
import { changedWindows } from '../../src/image/diff/windows.ts';
import { grown, intersection } from '../../src/image/geometry.ts';
import { pixelsOf } from '../../src/image/pixels.ts';
import { cutPng, pdf, QUARTERS } from '../support/draw.ts';
import { typedPdf } from '../support/pdf.ts';
import { fates, test } from '../support/world.ts';

const screen = (options?) => drawScreen(options).png().toBuffer();
const oneDigitOff = orders(9).with(0, ['#4100', 'Harbour Books', '19.80']);
const DIGIT = { x: 718, y: FIRST_ROW + 19 };
const holds = ({ box }, { x, y }) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;

async function diff(world, a, b, exit, ...flags) {
  const paths = [world.file('a', await a), world.file('b', await b)];
  return JSON.parse((await world.mur(['diff', ...paths, '--json', ...flags], { exit })).stdout);
}

test('a changed digit and a button that moved by 3 px are found, and drawn', async ({ world }) => {
  const { regions } = await diff(world, screen(), screen({ rows: oneDigitOff, nudge: 3 }), 1, '--out', 'marked.png');
  expect(regions).toHaveLength(2);
  expect(holds(regions[0], { x: BUTTON.x + 60, y: BUTTON.y + 18 })).toBe(true);
  expect(holds(regions[1], DIGIT)).toBe(true);
  const marks = await diff(world, screen(), sharp(`${world.pics}/marked.png`).toBuffer(), 1);
  expect(marks.regions[0].pixels).toBeGreaterThan(regions[0].pixels);
});

test.for([
  ['JPEG noise', (options) => drawScreen(options).jpeg({ quality: 70 }).toBuffer()],
  ['anti-aliasing', (options) => screen({ ...options, slip: 0.3 })],
])('%s is no difference, and hides none', async ([, draw], { world }) => {
  expect(await diff(world, screen(), draw({}), 0)).toMatchObject({ same: true, regions: [] });
  const { regions } = await diff(world, screen(), draw({ rows: oneDigitOff }), 1);
  expect(regions.map((region) => holds(region, DIGIT))).toEqual([true]);
});

test('a capture at twice the scale is matched first, and hides no changed digit', async ({ world }) => {
  const { notes } = await diff(world, screen(), screen({ scale: 2 }), 0);
  expect(notes[0]).toContain('B has 2 times the scale');
  const { regions } = await diff(world, screen(), screen({ scale: 2, rows: oneDigitOff }), 1);
  expect(regions.map((region) => holds(region, { x: 2 * DIGIT.x, y: 2 * DIGIT.y }))).toEqual([true]);
});

test('a row that was inserted or taken out is that, and not all below it', async ({ world }) => {
  const page = (rows) => screen({ rows, height: FIRST_ROW + (rows.length + 1) * ROW_HEIGHT });
  const [short, long] = [page(orders(80)), page(orders(80).toSpliced(10, 0, ['#9999', 'A new customer', '1.00']))];
  const { regions } = await diff(world, short, long, 1);
  expect(regions).toMatchObject([{ kind: 'added', box: { height: ROW_HEIGHT } }]);
  expect(holds(regions[0], { x: 60, y: FIRST_ROW + 10.5 * ROW_HEIGHT })).toBe(true);
  expect((await diff(world, long, short, 1)).regions).toMatchObject([{ kind: 'removed' }]);
});

test('--page names the pages that it leaves out, and a bad file is no verdict', async ({ world }) => {
  const document = (colours) => pdf([QUARTERS, colours].map((colours) => ({ colours, word: 'page' })));
  const [a, b] = [document(QUARTERS), document(QUARTERS.toReversed())];
  expect((await diff(world, a, b, 0, '--page', '1')).notes).toContain('Not compared: page 2 of B.');
  await diff(world, a, b, 1, '--page', '2');
  expect(fates(await diff(world, screen(), cutPng(), 3))).toEqual(['damaged']);
});

test('a text is refused as one, and not as a video', async ({ world }) => {
  const result = await diff(world, screen(), Buffer.from('Shopping list'), 3);
  expect(JSON.stringify(result)).toContain('Only pictures and pages are compared.');
});

test('look --diff and compare_images give the list, the marked picture and both sides', async ({ world }) => {
  world.model();
  world.agent();
  const [a, b] = [world.file('a.png', await screen()), world.file('b.png', await screen({ rows: oneDigitOff }))];
  const wasShown = () => {
    expect(world.server.last.text).toMatch(/1 region differs\..*Region 1 in A:.*Region 1 in B:/s);
    expect(world.server.last.pictures).toHaveLength(3);
  };
  await world.mur(['look', 'What changed?', a, b, '--diff']);
  wasShown();
  await world.use(['compare_images', { a, b }]);
  wasShown();
  const outside = world.file('../outside.png', await screen());
  expect(fates(await world.use(['compare_images', { a, b: outside }]))).toEqual(['not-permitted']);
});

test('a blot anywhere is found, and nothing else is', async () => {
  const { data, info } = await drawScreen({ width: 480, height: 300 }).raw().toBuffer({ resolveWithObject: true });
  const page = { width: info.width, height: info.height, channels: 3, data };
  const isFound = (x, y, side) => {
    const blotted = Buffer.from(data);
    for (let row = y; row < y + side; row++) {
      blotted.fill(Buffer.from([0, 220, 0]), 3 * (row * page.width + x), 3 * (row * page.width + x + side));
    }
    const found = differences(page, { ...page, data: blotted }, false);
    expect(found).toHaveLength(1);
    expect(holds(found[0], { x: x + side / 2, y: y + side / 2 })).toBe(true);
    expect(found[0].box.width).toBeLessThanOrEqual(side + 4);
  };
  fc.assert(fc.property(fc.nat(450), fc.nat(270), fc.integer({ min: 4, max: 30 }), isFound), { seed: 1, numRuns: 30 });
});

test('the windows hold every pixel that differs, with a margin, and do not overlap', async () => {
  const page = await pixelsOf(drawScreen({ width: 333, height: 1001, rows: orders(21) }));
  const dots = fc.array(fc.record({ x: fc.nat(page.width - 1), y: fc.nat(page.height - 1) }), { maxLength: 6 });
  const areHeld = (changed) => {
    const data = Buffer.from(page.data);
    for (const { x, y } of changed) data[3 * (y * page.width + x)]++;
    const windows = changedWindows(page, { ...page, data });
    for (const dot of changed) {
      const around = grown({ ...dot, width: 1, height: 1 }, 16, page);
      expect(windows.filter((box) => holds({ box }, dot)).map((box) => intersection(box, around))).toEqual([around]);
    }
  };
  fc.assert(fc.property(dots, areHeld), { seed: 1, numRuns: 50 });
});

test('documents are compared page by page, with the words that changed', async ({ world }) => {
  const pages = (rent, plan) => ['Terms', `Basic plan ${plan} a month`, `Rent ${rent}\nDue on the first`];
  const [a, b] = [typedPdf(pages('840.00', '$19')), typedPdf([...pages('890.00', '$29'), 'A further clause'])];
  const { regions, notes } = await diff(world, a, b, 1, '--out', 'marked.png');
  expect(regions.toSorted((x, y) => x.page - y.page)).toMatchObject([
    { page: 2, text: { before: '$19', after: '$29' } },
    { page: 3, text: { before: '840.00', after: '890.00' } },
    { page: 4, kind: 'added', isWholePage: true },
  ]);
  expect(notes).toEqual([expect.stringMatching(/marked\.png shows pages 2.*3/)]);
  const { stdout } = await world.mur(['diff', 'b', 'a'], { exit: 1 });
  expect(stdout).toMatch(/^1\. page 4: only A has it\n.*page 2, .*: \$29 → \$19/s);

  world.model();
  await world.mur(['look', 'What changed?', 'a', 'b', '--diff']);
  expect(world.server.last.text).toMatch(/\$19 → \$29.*Page 3 of B, with.*Page 4 of B:/s);
});

const card = ({ ground = '#fff', button = '#3366cc', ink = '#222' }) => {
  const rows = Array.from(
    { length: 12 },
    (_, i) => `<text x="20" y="${100 + 20 * i}">Order 41${i} for Harbour Books</text>`,
  );
  const body = `<rect x="21" y="19" width="150" height="45" fill="${button}"/><g font-size="15" fill="${ink}">${rows.join('')}</g>`;
  return sharp(
    Buffer.from(`<svg width="400" height="360"><rect width="400" height="360" fill="${ground}"/>${body}</svg>`),
  ).removeAlpha();
};

test.for([
  [{ ground: '#f0f0f0' }, true],
  [{ ground: '#f7f7f7' }, true],
  [{ ground: '#fffff0' }, true],
  [{ button: '#4477dd' }, true],
  [{ button: '#3a66cc', ground: '#fefefe' }, false],
  [{ ink: '#666' }, true],
  [{ ink: '#1a4fa0' }, true],
  [{}, false],
])('whether %o is a difference, also through JPEG', async ([change, differs]) => {
  const before = await pixelsOf(card({}));
  for (const after of [card(change), sharp(await card(change).jpeg({ quality: 85 }).toBuffer())]) {
    expect(differences(before, await pixelsOf(after), false).length > 0).toBe(differs);
  }
});
