// Stored pictures for the page. Only plain pixels are ever served, so no SVG or PDF can run as a document.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentFolder } from '../agent/folder.ts';
import { sniff } from '../vision/file-type.ts';
import { ALL_WIRE_TYPES, ANY_SERVER_TYPES, type FitLimits } from '../vision/limits.ts';
import { Unshowable } from '../vision/picture.ts';
import { readPath } from '../vision/read.ts';

/** Whole, upright, and as large as a browser takes well. */
const FOR_A_SCREEN: FitLimits = {
  types: ANY_SERVER_TYPES,
  maxEdge: 8192,
  maxBytes: 30_000_000,
  maxTiles: 1,
  coverAll: true,
};
const WRITING = { tries: 20, ms: 50 };

/** The very bytes that a model got. */
export async function sentOf(folder: AgentFolder, sha256: string): Promise<Response> {
  const bytes = await stored(folder, sha256);
  const type = ALL_WIRE_TYPES.find((plain) => plain === sniff(bytes)?.mimeType);
  if (!type) throw new Unshowable('not-found', 'No model was sent this.');
  return imageOf(bytes, type);
}

export async function originalOf(folder: AgentFolder, sha256: string, page: number): Promise<Response> {
  const [{ fit }, { Source }] = await Promise.all([import('../vision/fit.ts'), import('../vision/source.ts')]);
  const source = new Source(await stored(folder, sha256), sha256);
  const [image] = (await fit(source, { page }, FOR_A_SCREEN)).images;
  return imageOf(Buffer.from(image?.base64 ?? '', 'base64'), image?.mimeType ?? '');
}

/** A receipt may come a moment before its file does. */
async function stored(folder: AgentFolder, sha256: string): Promise<Buffer> {
  const path = folder.picture(sha256);
  for (let tries = 0; tries < WRITING.tries && !existsSync(path); tries++) await sleep(WRITING.ms);
  return readPath(path);
}

function imageOf(bytes: Buffer, type: string): Response {
  return new Response(bytes, { headers: { 'content-type': type } });
}
