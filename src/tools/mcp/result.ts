// Takes an MCP result apart into text and pictures. No base64 stays in the text, and a bad block costs only itself.
import * as z from 'zod';
import { formatBytes } from '../../base/format.ts';
import { decodeText } from '../../base/text.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { bytesOf, decodeBase64 } from '../../media/base64.ts';
import { hasPictureName, isPicture, sniff } from '../../media/file-type.ts';
import type { Bytes, Input } from '../../media/image-loader.ts';
import { Scrubber } from './scrubber.ts';

export type Piece = { text: string } | { name?: string; content: Input } | { name: string; link: string };

const SEEN = /^(image|video)\//;

const text = z.string().optional().catch(undefined);
const Resource = z.object({ uri: text, mimeType: text, text, blob: text });
type Resource = z.infer<typeof Resource>;
const Block = Resource.extend({ type: text, name: text, data: text, resource: Resource.optional().catch(undefined) });
type Block = z.infer<typeof Block>;

/** Some servers give a block with no list around it, or a string for a block. */
const asBlocks = (content: unknown): unknown[] =>
  [content ?? []].flat().map((block) => (typeof block === 'string' ? { type: 'text', text: block } : block));

const Result = z.object({
  content: z.preprocess(asBlocks, z.array(Block.catch({}))).catch([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().catch(false),
});
const ReadResult = z.object({ contents: z.array(Resource) });

export function piecesOf(answer: unknown): { pieces: Piece[]; isError: boolean } {
  const { content, structuredContent, isError } = Result.safeParse(answer).data ?? Result.parse({});
  // Clients differ in which of the two forms they show, so some servers send both.
  const images = new Set(content.flatMap(({ type, data }) => (type === 'image' && data) || []));
  const given = content.filter(({ resource }) => !images.has(resource?.blob ?? '')).flatMap(pieceOf);
  const scrubber = new Scrubber(
    content.flatMap(({ data, resource }) => data || resource?.blob || []),
    given.flatMap((piece) => ('content' in piece && Buffer.isBuffer(piece.content) ? piece.content : [])),
  );
  const pieces = given.flatMap((piece): Piece[] => ('text' in piece ? scrubber.ofText(piece.text) : [piece]));
  if (structuredContent === undefined || structuredContent === null) return { pieces, isError };

  // Structured content usually repeats the text. It is kept only if there is no text, or it holds a new picture.
  const structured = scrubber.ofJson(structuredContent);
  const wanted = structured.length > 1 || !content.some((block) => block.type === 'text' && block.text);
  return { pieces: wanted ? [...pieces, ...structured] : pieces, isError };
}

/** The bytes in the answer to `resources/read`. Throws `Unshowable`. */
export function contentOf(answer: unknown): Bytes {
  const [{ blob, text: markup } = {}] = ReadResult.safeParse(answer).data?.contents ?? [];
  if (blob !== undefined) return bytesOf(blob);
  if (markup !== undefined) return Buffer.from(markup);
  throw new Unshowable('not-found', 'The server gave no content for it.');
}

function pieceOf(block: Block): Piece[] {
  const { type, name, uri, mimeType } = block;
  if (type === 'text' && block.text !== undefined) return block.text.trim() ? [{ text: block.text }] : [];
  if (type === 'image') return [{ content: pictureIn(block.data) }];
  if (type === 'resource' && block.resource) return [embedded(block.resource)];
  if (type === 'resource_link' && uri) {
    if (/^data:(image|video)\/[\w.+-]+;base64,/.test(uri))
      return [{ name: name || nameIn(uri), content: bytesOf(uri) }];
    const isImage = SEEN.test(mimeType ?? '') || [uri, name].some((it) => it && hasPictureName(it));
    return [isImage ? { name: name || nameIn(uri), link: uri } : { text: `[A link to ${uri}: ${name ?? ''}]` }];
  }
  if (SEEN.test(mimeType ?? '') && block.data) return [{ content: bytesOf(block.data) }];
  return [{ text: `[A block of the type ${type ?? 'none'} was left out, since it cannot be shown.]` }];
}

function embedded({ uri = '', mimeType = '', text: written, blob = '' }: Resource): Piece {
  if (written !== undefined) return { text: `[${nameIn(uri)}]\n${written}` };
  const bytes = decodeBase64(blob);
  if (SEEN.test(mimeType) || hasPictureName(uri) || (bytes && isPicture(sniff(bytes)))) {
    return { name: nameIn(uri), content: bytes?.length ? bytes : pictureIn(blob) };
  }
  const readable = bytes && decodeText(bytes);
  if (readable) return { text: `[${nameIn(uri)}]\n${readable}` };
  return { text: `[${nameIn(uri)} was left out: ${mimeType || 'binary data'}, ${formatBytes(bytes?.length ?? 0)}.]` };
}

function pictureIn(base64: string | undefined): Bytes {
  if (base64) return bytesOf(base64);
  const cause =
    'The MCP server announced a picture, but sent no data for it. Call the tool again, or check the server.';
  return () => Promise.reject(new Unshowable('damaged', cause));
}

/** A URI may be the whole picture. */
function nameIn(uri: string): string {
  return uri.startsWith('data:') ? 'resource' : uri.replace(/[?#].*/s, '').slice(0, 1024) || 'resource';
}
