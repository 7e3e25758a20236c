// Takes an MCP result apart into text and pictures. No base64 stays in the text, and a bad block costs only itself.
import * as z from 'zod';
import { formatBytes } from '../../base/format.ts';
import { decodeText, parseJson } from '../../base/text.ts';
import { isObject } from '../../models/schema.ts';
import { bytesOf, decodeBase64, replacePasted } from '../../vision/base64.ts';
import { hasPictureName, isPicture, sniff } from '../../vision/file-type.ts';
import type { Bytes } from '../../vision/gallery.ts';
import { Unshowable } from '../../vision/picture.ts';

export type Piece = { text: string } | { name?: string; content: Bytes } | { name: string; link: string };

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

const MAX_SHORT_COPY = 256;
/** Not `{n,}`, which overflows the stack on some megabytes. */
const BASE64_RUN = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{200}[A-Za-z0-9+/]*=*/g;
/** Also as a string literal escapes it, or in the alphabet for URLs. */
const RESPELT_RUN = /(?<![\w+/\\-])[\w+/\\-]{200}[\w+/\\-]*=*/g;
/** A run that is no picture and is shorter may be a token that the model needs. */
const MAX_OTHER_RUN = 2000;
const MIN_COPY = 32;
const COPY = '[base64 taken out]';

export function piecesOf(answer: unknown): { pieces: Piece[]; isError: boolean } {
  const { content, structuredContent, isError } = Result.safeParse(answer).data ?? Result.parse({});
  // Clients differ in which of the two forms they show, so some servers send both.
  const images = new Set(content.flatMap(({ type, data }) => (type === 'image' && data) || []));
  const given = content.filter(({ resource }) => !images.has(resource?.blob ?? '')).flatMap(pieceOf);
  const scrubber = new Scrubber(content, given);
  const pieces = given.flatMap((piece) => ('text' in piece ? scrubber.ofText(piece.text) : [piece]));
  if (structuredContent === undefined || structuredContent === null) return { pieces, isError };

  // It usually repeats the text. It is wanted only where there is none, or where it holds a picture of its own.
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
  if (type === 'image') return [{ content: bytesOf(block.data ?? '') }];
  if (type === 'resource' && block.resource) return [embedded(block.resource)];
  if (type === 'resource_link' && uri) {
    if (/^data:image\/[\w.+-]+;base64,/.test(uri)) return [{ name: name || nameIn(uri), content: bytesOf(uri) }];
    const isImage = mimeType?.startsWith('image/') || [uri, name].some((it) => it && hasPictureName(it));
    return [isImage ? { name: name || nameIn(uri), link: uri } : { text: `[A link to ${uri}: ${name ?? ''}]` }];
  }
  if (mimeType?.startsWith('image/') && block.data) return [{ content: bytesOf(block.data) }];
  return [{ text: `[A block of the type ${type ?? 'none'} was left out, since it cannot be shown.]` }];
}

function embedded({ uri = '', mimeType = '', text: written, blob = '' }: Resource): Piece {
  if (written !== undefined) return { text: `[${nameIn(uri)}]\n${written}` };
  const bytes = decodeBase64(blob);
  if (mimeType.startsWith('image/') || hasPictureName(uri) || (bytes && isPicture(sniff(bytes)))) {
    return { name: nameIn(uri), content: bytes ?? bytesOf(blob) };
  }
  const readable = bytes && decodeText(bytes);
  if (readable) return { text: `[${nameIn(uri)}]\n${readable}` };
  return { text: `[${nameIn(uri)} was left out: ${mimeType || 'binary data'}, ${formatBytes(bytes?.length ?? 0)}.]` };
}

/** A URI may be the whole picture. */
function nameIn(uri: string): string {
  return uri.startsWith('data:') ? 'resource' : uri.replace(/[?#].*/s, '').slice(0, 1024) || 'resource';
}

/** Takes base64 out of text. A picture that the result does not hold already becomes one of its own. */
class Scrubber {
  /** The result's base64, as its blocks spell it. Comparing is much quicker than decoding. */
  readonly #spelt: string[];
  readonly #known: Buffer[];
  readonly #found: Piece[] = [];

  constructor(blocks: Block[], given: Piece[]) {
    this.#spelt = blocks
      .flatMap(({ data, resource }) => data || resource?.blob || [])
      .filter(({ length }) => length >= MIN_COPY);
    this.#known = given.flatMap((piece) => ('content' in piece && Buffer.isBuffer(piece.content) ? piece.content : []));
  }

  ofText(written: string): Piece[] {
    // In JSON, the line breaks and slashes of base64 may be escaped.
    const json = written.includes('\\') ? parseJson(written) : undefined;
    if (!isObject(json) && !Array.isArray(json)) return [{ text: this.#scrub(written) }, ...this.#found.splice(0)];
    const { text, changed } = this.#walk(json);
    return [{ text: changed ? text : written }, ...this.#found.splice(0)];
  }

  ofJson(json: unknown): Piece[] {
    return [{ text: this.#walk(json).text }, ...this.#found.splice(0)];
  }

  #walk(json: unknown): { text: string; changed: boolean } {
    let changed = false;
    const scrubbing = (_: string, value: unknown): unknown => {
      const scrubbed = typeof value === 'string' ? this.#scrub(value) : value;
      changed ||= scrubbed !== value;
      return scrubbed;
    };
    try {
      return { text: JSON.stringify(json, scrubbing), changed };
    } catch {
      return { text: '[JSON was left out, since it is nested too deeply.]', changed: true };
    }
  }

  #scrub(written: string): string {
    if (this.#spelt.includes(written)) return COPY;
    // These are too short to be told by their looks.
    const short = this.#spelt
      .filter(({ length }) => length <= MAX_SHORT_COPY)
      .flatMap((it) => [it, it.replace(/.{76}(?!$)/g, '$&\n')]);
    const rest = short
      .reduce((it, copy) => it.replaceAll(copy, COPY), written)
      .replace(RESPELT_RUN, (run) => this.#takeRespelt(run));
    return replacePasted(rest, (base64) => this.#take(Buffer.from(base64, 'base64'))).replace(BASE64_RUN, (run) => {
      const bytes = Buffer.from(run, 'base64');
      if (isPicture(sniff(bytes)) || this.#isKnown(bytes)) return this.#take(bytes);
      return run.length > MAX_OTHER_RUN && /\d/.test(run) ? `[${formatBytes(bytes.length)} of base64 left out]` : run;
    });
  }

  #takeRespelt(run: string): string {
    if (!run.includes('\\') && /[+/]/.test(run)) return run;
    const base64 = run.replace(/\\+(?:[rn]|u([\da-fA-F]{4}))?/g, (_, code?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : '',
    );
    const bytes = Buffer.from(base64, 'base64');
    return isPicture(sniff(bytes)) ? this.#take(bytes) : run;
  }

  #take(bytes: Buffer): string {
    if (!this.#isKnown(bytes)) {
      this.#known.push(bytes);
      this.#found.push({ content: bytes });
    }
    return COPY;
  }

  #isKnown(bytes: Buffer): boolean {
    return this.#known.some((known) => known.equals(bytes));
  }
}
