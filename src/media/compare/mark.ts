// Picture B with a numbered box round each difference.
import sharp from 'sharp';
import { digitPaths } from '../../image/digits.ts';
import { grown, type Region, type Size, scaled } from '../../image/geometry.ts';
import { pipelineOf, resized } from '../../image/pixels.ts';
import type { PageComparison } from './compare.ts';
import type { Comparison } from './compare-files.ts';

const COLOUR = '#e6007e';
/** Room between a change and its box, so that the box hides none of it. */
const MARGIN = 5;
const LABEL_HEIGHT = 22;
/** More numbers than this would hide the picture. */
const MAX_LABELS = 99;
/** librsvg draws no edge over 32,767 pixels, so the marks come in bands. */
const BAND = 8192;
/** The grey gap between pages that stand one under another. */
const PAGE_GAP = 12;

/** The pages that both files have and that differ, the one with the largest region first; without any, the first. */
export function pagesToMark({ pages, regions }: Comparison): PageComparison[] {
  const byNumber = new Map(pages.map((it) => [it.page, it]));
  const differing = [...new Set(regions.map(({ page }) => page))].flatMap((page) => byNumber.get(page) ?? []);
  return differing.length ? differing : pages.slice(0, 1);
}

/** A PNG of these pages, one under another. */
export async function markedPages(comparison: Comparison, pages: PageComparison[]): Promise<Buffer> {
  const layers: { input: Buffer; top: number; left: number }[] = [];
  let [width, top] = [0, 0];
  for (const page of pages) {
    const input = await marked(comparison, page);
    if (pages.length === 1) return input;
    const size = await sharp(input).metadata();
    layers.push({ input, top, left: 0 });
    [width, top] = [Math.max(width, size.width), top + size.height + PAGE_GAP];
  }
  const create = { width, height: top - PAGE_GAP, channels: 3, background: 'grey' } as const;
  return sharp({ create, limitInputPixels: false }).composite(layers).png().toBuffer();
}

/** A PNG of the page's size in B, or smaller if that passes `maxEdge`. */
export async function marked(
  { regions }: Comparison,
  { b, page, pixelsOfB }: PageComparison,
  maxEdge: number = Number.POSITIVE_INFINITY,
): Promise<Buffer> {
  const pixels = await pixelsOfB();
  const full = pixels.width > b.size.width ? pixels : b.size;
  const canvas = scaled(full, Math.min(1, maxEdge / Math.max(full.width, full.height)));
  const scale = canvas.width / b.size.width;
  const marks = regions.map(({ page: own, box: { x, y, width, height } }, i) => {
    if (own !== page) return '';
    const box = grown({ x: x * scale, y: y * scale, width: width * scale, height: height * scale }, MARGIN, canvas);
    return outline(box) + (i < MAX_LABELS ? label(String(i + 1), box, canvas) : '');
  });
  const bands = Array.from({ length: Math.ceil(canvas.height / BAND) }, (_, i) => {
    const [top, height] = [i * BAND, Math.min(BAND, canvas.height - i * BAND)];
    const frame = `width="${canvas.width}" height="${height}" viewBox="0 ${top} ${canvas.width} ${height}"`;
    return { top, left: 0, input: Buffer.from(`<svg ${frame} fill="none">${marks.join('')}</svg>`) };
  });
  const drawn = await resized(pipelineOf(pixels), canvas).composite(bands).raw().toBuffer({ resolveWithObject: true });
  return sharp(drawn.data, { raw: drawn.info }).removeAlpha().png().toBuffer();
}

/** White under the colour, so that it shows on any ground. */
function outline({ x, y, width, height }: Region): string {
  const shape = `rect x="${x}" y="${y}" width="${width}" height="${height}"`;
  return `<${shape} stroke="white" stroke-width="5"/><${shape} stroke="${COLOUR}" stroke-width="3"/>`;
}

function label(number: string, box: Region, canvas: Size): string {
  const width = 8 + 12 * number.length;
  const x = Math.max(0, Math.min(box.x - 1.5, canvas.width - width));
  const y = box.y >= LABEL_HEIGHT ? box.y - LABEL_HEIGHT : Math.min(box.y + box.height, canvas.height - LABEL_HEIGHT);
  const digits = `<g transform="translate(${x + 6} ${y + 4}) scale(.135)" stroke="white" stroke-width="18">`;
  return `<rect x="${x}" y="${y}" width="${width}" height="${LABEL_HEIGHT}" fill="${COLOUR}"/>${digits}${digitPaths(number)}</g>`;
}
