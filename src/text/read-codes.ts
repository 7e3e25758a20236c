// The QR and bar codes on a page, as lines of its text.
import { MAX_PIXELS } from '../engine/models/ocr/protocol.ts';
import { enclosing, holdsCentreOf, intersection, type Region, scaled, union } from '../image/geometry.ts';
import type { Code } from '../media/decoders/codes.ts';
import type { Page } from '../media/decoders/page.ts';
import type { Line } from '../media/lines/line.ts';
import type { EmbeddedText } from '../media/page-text.ts';
import type { Source } from '../media/source.ts';
import { cacheOf } from './part-cache.ts';

/** A PDF is drawn at 288 dots an inch, so that a thin bar is two pixels wide. */
const VECTOR_ZOOM = 2;
/** In points, a smaller picture is an icon or a rule. Of the page, a larger one is a photo or a backdrop. */
const CANDIDATE = { thickness: 8, length: 24, share: 0.15 };
/** In points. A bar code is found only with some blank space around it. */
const QUIET_ZONE = 14;

/** The places on a page with text of its own that are worth scanning. They do not overlap. */
export function codeCandidates({ size }: Page, { images, patterns = [] }: EmbeddedText): Region[] {
  const hasCodeSize = ({ width, height }: Region): boolean =>
    Math.min(width, height) >= CANDIDATE.thickness &&
    Math.max(width, height) >= CANDIDATE.length &&
    width * height <= CANDIDATE.share * size.width * size.height;
  let regions: Region[] = [];
  for (const box of [...images, ...patterns].filter(hasCodeSize).map(withQuietZone)) {
    const touched = regions.filter((region) => intersection(region, box));
    regions = [...regions.filter((region) => !touched.includes(region)), touched.reduce(union, box)];
  }
  return regions;
}

function withQuietZone({ x, y, width, height }: Region): Region {
  return enclosing({
    x: x - QUIET_ZONE,
    y: y - QUIET_ZONE,
    width: width + 2 * QUIET_ZONE,
    height: height + 2 * QUIET_ZONE,
  });
}

/** For a part that OCR reads too. It is scanned only once. */
export async function cachedCodes(source: Source, place: number | string, page: Page, region: Region): Promise<Code[]> {
  const cache = await cacheOf<Code[]>(source, [place, region.x, region.y, region.width, region.height, 'codes']);
  const known = cache.get();
  if (known) return known;
  const codes = await scanCodes(page, region);
  cache.set(codes);
  return codes;
}

/** Their boxes are in the page's units. */
export async function scanCodes(page: Page, region: Region): Promise<Code[]> {
  const { inWorker } = await import('../media/decoders/pool.ts');
  const wanted = page.vectorScale ? page.vectorScale * VECTOR_ZOOM : 1;
  const size = scaled(region, Math.min(wanted, Math.sqrt(MAX_PIXELS / (region.width * region.height))));
  const { data, width, height, channels } = await (page.drawWithoutText ?? page.draw)(region, size);
  const scale = region.width / width;
  return (await inWorker('codes', { data, width, height, channels })).map(({ box, ...code }) => {
    const placed = { x: region.x + box.x * scale, y: region.y + box.y * scale, ...scaled(box, scale) };
    return { ...code, box: intersection(enclosing(placed), region) ?? region };
  });
}

/** From top to bottom. A code that two parts both show comes once. */
export function codeLines(codes: Code[]): Line[] {
  const isSame = (a: Code, b: Code): boolean => a.text === b.text && holdsCentreOf(a.box, b.box);
  return codes
    .filter((code, i) => !codes.slice(0, i).some((earlier) => isSame(earlier, code)))
    .sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x)
    .map(({ format, text: content = '(data that is not text)', box }) => {
      // One line, so that what a code holds cannot pass for the page's own text.
      const text = `[${format}] ${content.replace(/[\s\p{Cc}]+/gu, ' ').trim()}`;
      return { text, box, phrases: [{ text, box, words: [{ text, box }] }], isCode: true };
    });
}
