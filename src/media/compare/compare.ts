// Compares a page of one file with the same page of another.
import { chooseBackdrop } from '../../image/colour/backdrop.ts';
import { type Difference, differences } from '../../image/diff/differences.ts';
import { shrunk } from '../../image/diff/planes.ts';
import { type Region, type Size, sameSize, scaled } from '../../image/geometry.ts';
import { flatten, type Pixels } from '../../image/pixels.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { whyUndecodable } from '../decoders/failures.ts';
import type { Omission } from '../omissions.ts';
import { type Origin, withholdFor } from '../picture.ts';
import type { WithheldReceipt } from '../receipt.ts';
import type { Source } from '../source.ts';

/** A larger picture is shrunk to this. It holds a full-page capture of 1920 by 33,000. */
const MAX_PIXELS = 64_000_000;
/** Past this, the comparison would hold up an agent's other turns for longer than a thread takes to start. */
const WORKER_PIXELS = 4_000_000;
/** Device pixel ratios to try. */
const DENSITIES = [2, 3];

export interface Side extends Origin {
  file: Source;
  size: Size;
  pages: number;
  omissions: Omission[];
  /** This side's scale as a multiple of the other's. */
  density: number;
}

interface Drawn extends Side {
  pixels: Pixels;
}

export interface PageComparison {
  a: Side;
  b: Side;
  page: number;
  same: boolean;
  /** Largest first, in the units of `region`. */
  regions: Difference[];
  /** The pages were too large to be compared pixel by pixel. */
  isShrunk: boolean;
  /** B as it was compared. */
  pixelsOfB(): Promise<Pixels>;
}

export interface Candidate extends Origin {
  open(): Promise<Source>;
}

export interface CompareOptions {
  signal?: AbortSignal;
  /** Nothing else waits for this thread, so a large pair need not be copied to another. */
  mayBlock?: boolean;
}

/** Gives receipts instead when either cannot be read. Pixels that are not kept are drawn again when needed. */
export async function comparePage(
  pair: Candidate[],
  page: number,
  { keepsPixels, mayBlock }: CompareOptions & { keepsPixels: boolean },
): Promise<PageComparison | WithheldReceipt[]> {
  const opened = await Promise.all(pair.map((it) => sideOf(it, page).catch((error) => withholdFor(it, error))));
  const [drawnA, drawnB] = opened;
  if (!drawnA || !drawnB || 'reason' in drawnA || 'reason' in drawnB) return opened.filter((it) => 'reason' in it);

  // One ground for both, or transparency alone would differ.
  const backdrop = chooseBackdrop(drawnB.pixels) ?? chooseBackdrop(drawnA.pixels) ?? 255;
  const [a, b] = await Promise.all([matched(drawnA, drawnB, backdrop), matched(drawnB, drawnA, backdrop)]);
  const job: Parameters<typeof differences> = [a.pixels, b.pixels, a.density !== b.density];
  const found =
    !mayBlock && b.pixels.width * b.pixels.height > WORKER_PIXELS
      ? await (await import('../decoders/pool.ts')).inWorker('diff', job)
      : differences(...job);
  const regions = found.map((it) => ({ ...it, box: onPage(it.box, b), boxInA: onPage(it.boxInA, a) }));
  const isShrunk = [a, b].some(({ size }) => size.width * size.height > MAX_PIXELS);
  const pixelsOfB = drawer(withoutPixels(b), page, backdrop, keepsPixels ? b.pixels : undefined);
  const same = !regions.length && hasOneSize(a, b);
  return { a: withoutPixels(a), b: withoutPixels(b), page, same, regions, isShrunk, pixelsOfB };
}

function withoutPixels({ pixels: _, ...side }: Drawn): Side {
  return side;
}

/** A function of its own, so that the closure holds no other pixels. */
function drawer(side: Side, page: number, backdrop: number, kept?: Pixels): () => Promise<Pixels> {
  return async () => kept ?? flatten((await sideOf({ ...side, open: async () => side.file }, page)).pixels, backdrop);
}

/** Whether the sizes agree, to within the rounding of a denser capture. */
export function hasOneSize(a: Side, b: Side): boolean {
  if (a.density === b.density) return sameSize(a.size, b.size);
  return (['width', 'height'] as const).every(
    (edge) => Math.abs(a.size[edge] / a.density - b.size[edge] / b.density) < 1,
  );
}

async function sideOf({ source, name, open }: Candidate, number: number): Promise<Drawn> {
  const file = await open();
  if (await file.has('contents'))
    throw new Unshowable('unsupported', 'Only pictures and pages are compared. Export it as a PDF, and give that.');
  if (!(await file.has('pages')))
    throw new Unshowable('unsupported', 'Videos are not compared. Compare a frame of each.');
  const { size, vectorScale = 1, omissions: always = [], draw } = await file.page(number);
  const scale = Math.min(vectorScale, Math.sqrt(MAX_PIXELS / (size.width * size.height)));
  const { omissions = [], ...pixels } = await draw({ x: 0, y: 0, ...size }, scaled(size, scale)).catch((error) => {
    throw whyUndecodable(error, file.type);
  });
  const pages = await file.pageCount();
  return { source, name, file, size, pages, omissions: [...always, ...omissions], pixels, density: 1 };
}

/** Opaque, and at the other's scale if it is a denser capture. */
async function matched(side: Drawn, other: Drawn, backdrop: number): Promise<Drawn> {
  const opaque = side.pixels.channels === 4 ? await flatten(side.pixels, backdrop) : side.pixels;
  const factor = densityOf(opaque, other.pixels);
  return { ...side, pixels: factor > 1 ? shrunk(opaque, factor) : opaque, density: densityOf(side.size, other.size) };
}

function densityOf(size: Size, other: Size): number {
  const fits = (factor: number): boolean =>
    Math.floor(size.width / factor) === other.width && size.height / other.height > (1 + factor) / 2;
  return DENSITIES.find(fits) ?? 1;
}

function onPage({ x, y, width, height }: Region, { size, pixels }: Drawn): Region {
  const scale = size.width / pixels.width;
  const [left, top] = [Math.floor(x * scale), Math.min(Math.floor(y * scale), size.height - 1)];
  return {
    x: left,
    y: top,
    width: Math.min(Math.ceil((x + width) * scale), size.width) - left,
    height: Math.min(Math.ceil((y + height) * scale), size.height) - top,
  };
}
