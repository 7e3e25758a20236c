import sharp from 'sharp';
import { digitPaths } from '../image/digits.ts';

/** A PNG of four digits, large enough for a small model. */
export function drawCode(code: string): Promise<Buffer> {
  const page = '<rect width="512" height="256" fill="white"/>';
  const stroke = 'fill="none" stroke="black" stroke-width="13" stroke-linejoin="round"';
  const ink = `<g transform="translate(91 78)" ${stroke}>${digitPaths(code)}</g>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="512" height="256">${page}${ink}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
}
