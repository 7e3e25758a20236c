// Pictures for the page. Only plain pixels are ever served, so no SVG or PDF can run as a document.

import { ALL_WIRE_TYPES, ANY_SERVER_TYPES, type FitLimits } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import { sniff } from '../media/file-type.ts';
import type { View } from '../media/picture.ts';
import type { Source } from '../media/source.ts';
import type { OriginalQuery, PageFacts } from './api.ts';

/** Whole, upright, and as large as a browser takes well. */
const FOR_A_SCREEN: FitLimits = {
  types: ANY_SERVER_TYPES,
  maxEdge: 8192,
  maxBytes: 30_000_000,
  maxTiles: 1,
  coverAll: true,
};

/** The very bytes that a model got. */
export function sentOf(bytes: Buffer): Response {
  const type = ALL_WIRE_TYPES.find((plain) => plain === sniff(bytes)?.mimeType);
  if (!type) throw new Unshowable('not-found', 'No model was sent this.');
  return imageOf(bytes, type);
}

export async function originalOf(source: Source, { page, edge, region, at: asked }: OriginalQuery): Promise<Response> {
  const { fitView } = await import('../media/fit-view.ts');
  const maxEdge = Math.min(edge ?? Number.POSITIVE_INFINITY, FOR_A_SCREEN.maxEdge);
  const at = asked ?? ((await source.has('pages')) ? undefined : 0);
  const view: View = at === undefined ? { page, region } : { at: [at, at], region };
  const [image] = (await fitView(source, view, { ...FOR_A_SCREEN, maxEdge })).images;
  return imageOf(Buffer.from(image?.base64 ?? '', 'base64'), image?.mimeType ?? '');
}

export async function factsOf(source: Source, { page = 1 }: { page?: number }): Promise<PageFacts> {
  const video = await source.video();
  if (video && !(await source.has('pages'))) return { pages: 1, seconds: video.seconds, ...video.size };
  return { pages: await source.pageCount(), seconds: video?.seconds, ...(await source.page(page)).size };
}

function imageOf(bytes: Buffer, type: string): Response {
  return new Response(bytes, { headers: { 'content-type': type } });
}
