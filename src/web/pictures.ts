// Stored pictures for the page. Only plain pixels are ever served, so no SVG or PDF can run as a document.
import { sniff } from '../vision/file-type.ts';
import { ALL_WIRE_TYPES, ANY_SERVER_TYPES, type FitLimits } from '../vision/limits.ts';
import { Unshowable } from '../vision/picture.ts';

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

export async function originalOf(bytes: Buffer, sha256: string, page: number): Promise<Response> {
  const [{ fit }, { Source }] = await Promise.all([import('../vision/fit.ts'), import('../vision/source.ts')]);
  const [image] = (await fit(new Source(bytes, sha256), { page }, FOR_A_SCREEN)).images;
  return imageOf(Buffer.from(image?.base64 ?? '', 'base64'), image?.mimeType ?? '');
}

function imageOf(bytes: Buffer, type: string): Response {
  return new Response(bytes, { headers: { 'content-type': type } });
}
