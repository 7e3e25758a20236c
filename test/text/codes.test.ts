// QR and bar codes as lines of text. ReportLab drew those of codes.pdf, as shapes.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { ROOT, test } from '../support/world.ts';

const BILL = readFileSync(`${ROOT}/test/fixtures/codes.pdf`);
const CODES = ['[QR code] Pay to Harbour Total EUR 999.00 RF18 5390', '[EAN-13] 4006381333931', '[Code 128] INV-20417'];
const linesOf = ({ stdout }) => JSON.parse(stdout).pages[0].lines;

test('codes that a PDF draws follow its text, each on one line and with a box that holds it', async ({ world }) => {
  const lines = linesOf(await world.mur(['text', world.file('bill.pdf', BILL), '--json']));
  expect(lines.map(({ text }) => text)).toEqual(['Harbour Books invoice', 'Total EUR 34.73', ...CODES]);
  const { x, y, width, height } = lines[2].box;
  const region = [x - 8, y - 8, width + 16, height + 16].join();
  expect((await world.mur(['text', 'bill.pdf', '--region', region])).stdout).toBe(`${CODES[0]}\n`);
  expect((await world.mur(['find', 'inv-20417', world.pics])).stdout).toContain(`bill.pdf:1: ${CODES[2]}`);
});

test('evidence finds a value in a code, and prefers the printed text', async ({ world }) => {
  world.model();
  world.server.steps.push({ text: JSON.stringify({ total: 34.73, reference: 'INV-20417' }) });
  const args = ['look', 'Read it.', world.file('bill.pdf', BILL), '--fields', 'total:number, reference', '--evidence'];
  expect(JSON.parse((await world.mur([...args, '--json'])).stdout).evidence).toMatchObject({
    '/total': { status: 'found', text: 'Total EUR 34.73' },
    '/reference': { status: 'found', text: CODES[2] },
  });
});
