// Pictures with invented secrets, and a world whose OCR is the real PP-OCR.
import sharp from 'sharp';
import { cachePath } from '../../src/base/home.ts';
import { ENGINE, npmPackages } from '../../src/engine/host/pull/install.ts';
import { supply, withCacheLock } from '../../src/engine/host/pull/supply.ts';
import { realWeightsFolder } from '../engine/ocr/weights.ts';
import { svg } from './draw.ts';

export const CARD = '4242 4242 4242 4242';
export const API_KEY = 'ghp_Zt4mQ8vXw2NcR7yLb5HdK9sFg3JpA6eUx1Tn';

/** A grid of characters, as in a terminal. */
const CELL = { width: 12, height: 32 };
const BORDER = 16;

export function screenOf(lines) {
  const width = 2 * BORDER + CELL.width * Math.max(...lines.map(({ length }) => length));
  const height = 2 * BORDER + CELL.height * lines.length;
  const rows = lines.map((line, i) => `<text x="${BORDER}" y="${BORDER + CELL.height * i + 22}">${line}</text>`);
  const print = `<g font-family="DejaVu Sans Mono" font-size="19.93">${rows.join('')}</g>`;
  return sharp(svg(width, height, `<rect width="100%" height="100%" fill="white"/>${print}`))
    .png()
    .toBuffer();
}

/** Where the ink of these characters of `screenOf` is. */
export const cellsAt = (row, from, to) => ({
  x: BORDER + CELL.width * from,
  y: BORDER + CELL.height * row + 7,
  width: CELL.width * (to - from),
  height: 19,
});

/** Whether all of the box has the colour of a mask. */
export async function isMasked(picture, { x, y, width, height }) {
  const pixels = await sharp(picture).extract({ left: x, top: y, width, height }).removeAlpha().raw().toBuffer();
  return pixels.every((value) => Math.abs(value - 112) < 12);
}

/** Call it after `world.model()`, and run `mur model unload` at the end. */
export async function withOcr(world) {
  const quietly = { onProgress: () => {} };
  await withCacheLock(quietly, () => supply([npmPackages(ENGINE)], quietly));
  world.env.MUR_CACHE = cachePath();
  const config = { models: { default: 'eyes' }, reader: { folder: await realWeightsFolder() } };
  world.file(world.murPath('config.yaml'), JSON.stringify(config));
}
