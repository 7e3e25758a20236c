import sharp from 'sharp';
import { rootOffset } from '../file-type.ts';
import { checkPixels } from '../limits.ts';
import { resized } from '../pixels.ts';
import { readHeader } from './native.ts';
import { checkPage, type Page } from './page.ts';
import { drawVector } from './vector.ts';

/** Rendered from bytes, an SVG has no address of its own, so librsvg loads nothing that it links to. */
export async function openSvg(file: Buffer, number: number): Promise<Page> {
  checkPage(number, 1);
  const bytes = withShortPrologue(file);
  const { width, height } = await readHeader(bytes);
  const size = { width, height };
  checkPixels(size);
  return {
    size,
    pages: 1,
    lossless: true,
    vectorScale: 1,
    omitted: omittedFrom(bytes.toString('latin1')),
    changes: [],
    draw: (box, to) => drawVector(size, box, to, (canvas) => resized(sharp(bytes, { failOn: 'error' }), canvas)),
  };
}

/** libvips wants `<svg` within the first 1000 bytes, and a licence in a comment can push it past them. */
function withShortPrologue(file: Buffer): Buffer {
  const root = rootOffset(file);
  const prologue = file.toString('latin1', 0, root).replace(/^\s+|<!--.*?-->/gs, '');
  return Buffer.concat([Buffer.from(prologue, 'latin1'), file.subarray(root)]);
}

/** librsvg skips these without a word, and a diagram then arrives as empty boxes. */
function omittedFrom(markup: string): string | undefined {
  const parts = [
    /<foreignObject[\s>]/.test(markup) && 'its HTML text (foreignObject)',
    /<image\s[^<>]*?href\s*=\s*["'](?!data:)/.test(markup) && 'the pictures that it links to',
  ].filter(Boolean);
  return parts.length ? `The SVG is drawn without ${parts.join(' and ')}.` : undefined;
}
