// The numbers of marks, and the legend under a marked picture, as layers for sharp.
import sharp, { type OverlayOptions } from 'sharp';
import { digitPaths } from '../digits.ts';
import type { Region, Size } from '../geometry.ts';

export const MARK_COLOUR = [230, 0, 126] as const;

/** In units, which are pixels of a picture the size of a screen. */
const BADGE = { height: 22, padding: 8, digit: 12 };
const LEGEND = { padding: 12, gap: 8, type: 16, minWidth: 360 };

export function badgeSize(number: number, unit: number): Size {
  const width = BADGE.padding + BADGE.digit * String(number).length;
  return { width: Math.round(width * unit), height: Math.round(BADGE.height * unit) };
}

export function badgeLayer(number: number, { x, y, width, height }: Region): OverlayOptions {
  const digits = `<g transform="scale(${height / BADGE.height}) translate(6 4) scale(.135)" fill="none" stroke="white" stroke-width="18">`;
  const ground = `<rect width="${width}" height="${height}" fill="rgb(${MARK_COLOUR})"/>`;
  const svg = `<svg width="${width}" height="${height}">${ground}${digits}${digitPaths(String(number))}</g></svg>`;
  return { input: Buffer.from(svg), left: x, top: y };
}

/** A row for each label, to go under a picture of this size. `size` is that of both together. */
export async function legendUnder(
  picture: Size,
  labels: { number: number; label: string }[],
  unit: number,
): Promise<{ layers: OverlayOptions[]; size: Size }> {
  if (!labels.length) return { layers: [], size: picture };
  const [padding, gap] = [Math.round(LEGEND.padding * unit), Math.round(LEGEND.gap * unit)];
  const width = Math.max(picture.width, Math.round(LEGEND.minWidth * unit));
  const left = padding + badgeSize(Math.max(...labels.map(({ number }) => number)), unit).width + gap;
  const layers: OverlayOptions[] = [];
  let top = picture.height + padding;
  for (const { number, label } of labels) {
    const badge = { x: padding, y: top, ...badgeSize(number, unit) };
    const { data, info } = await lettered(label, LEGEND.type * unit, width - left - padding);
    const inset = Math.max(0, (badge.height - info.height) >> 1);
    layers.push(badgeLayer(number, badge), { input: data, left, top: top + inset });
    top += Math.max(badge.height, info.height) + gap;
  }
  return { layers, size: { width, height: top - gap + padding } };
}

function lettered(text: string, size: number, width: number): Promise<{ data: Buffer; info: Size }> {
  // Pango reads its text as markup.
  const escaped = text.replace(/[&<>]/g, (it) => `&#${it.charCodeAt(0)};`);
  const font = `sans-serif ${Math.round(size)}`;
  return sharp({ text: { text: escaped, font, dpi: 72, width, wrap: 'word-char', rgba: true } })
    .png()
    .toBuffer({ resolveWithObject: true });
}
