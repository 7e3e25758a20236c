import sharp, { type Sharp } from 'sharp';
import { rootOffset } from '../file-type.ts';
import type { Size } from '../geometry.ts';
import { checkPixels } from '../limits.ts';
import type { Omission, SvgPart } from '../omissions.ts';
import { resized } from '../pixels.ts';
import { readHeader } from './native.ts';
import { type Document, singlePage } from './page.ts';
import { drawVector } from './vector.ts';

/** Rendered from bytes, an SVG has no address of its own, so librsvg loads nothing that it links to. */
export async function openSvg(file: Buffer): Promise<Document> {
  const bytes = withShortPrologue(file);
  const { width, height } = await readHeader(bytes);
  const size = { width, height };
  checkPixels(size);
  const omissions = omittedFrom(bytes.toString('latin1'));
  const render = (canvas: Size): Sharp => resized(sharp(bytes, { failOn: 'error' }), canvas);
  return singlePage({
    size,
    lossless: true,
    vectorScale: 1,
    changes: [],
    draw: async (box, to) => ({ ...(await drawVector(size, box, to, render)), omissions }),
  });
}

/** libvips wants `<svg` within the first 1000 bytes, and a licence in a comment can push it past them. */
function withShortPrologue(file: Buffer): Buffer {
  const root = rootOffset(file);
  const prologue = file.toString('latin1', 0, root).replace(/^\s+|<!--.*?-->/gs, '');
  return Buffer.concat([Buffer.from(prologue, 'latin1'), file.subarray(root)]);
}

/** librsvg skips these without a word, and a diagram then arrives as empty boxes. */
function omittedFrom(markup: string): Omission[] {
  const parts: SvgPart[] = [];
  if (/<foreignObject[\s>]/.test(markup)) parts.push('html-text');
  if (/<image\s[^<>]*?href\s*=\s*["'](?!data:)/.test(markup)) parts.push('linked-pictures');
  return parts.length ? [{ kind: 'svg-parts', parts }] : [];
}
