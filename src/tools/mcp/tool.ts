// One tool of an MCP server, as the turn loop calls any other.

import { Files } from '../../access/files.ts';
import { pictureMentions } from '../../access/mentions.ts';
import { followLinks, isWithin } from '../../access/paths.ts';
import type { AccessRefusal } from '../../access/refusal.ts';
import { messageOf } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../image/limits.ts';
import { Unshowable } from '../../image/unshowable.ts';
import type { Input } from '../../media/image-loader.ts';
import { withhold } from '../../media/picture.ts';
import type { OpenedFile } from '../../media/read.ts';
import { type Content, picturePart, textPart } from '../../models/conversation.ts';
import { excerpt } from '../text-file.ts';
import { failure, type Tool, type ToolContext, type ToolResult } from '../tool.ts';
import type { Listed } from './connection.ts';
import { contentOf, type Piece, piecesOf } from './result.ts';
import type { McpServer } from './server.ts';
import { fitName, fitParameters } from './spec.ts';

export function mcpTool(server: McpServer, listed: Listed): Tool {
  const name = fitName(`mcp__${server.entry.name}__${listed.name}`);
  const { schema, restore } = fitParameters(listed.inputSchema);
  return {
    name,
    description: listed.description || listed.name,
    parameters: schema,
    async run(args, context) {
      if (!isObject(args)) return failure('The arguments are not a JSON object.');
      let answer: unknown;
      try {
        answer = await server.call(listed.name, restore(args), context.signal);
      } catch (error) {
        return failure(`The call to the MCP server "${server.entry.name}" failed: ${messageOf(error)}.`);
      }
      return new Reading(server, { source: name, name: listed.name }, context).of(answer);
    },
  };
}

class Reading {
  readonly #server: McpServer;
  readonly #tool: { source: string; name: string };
  readonly #context: ToolContext;
  #pictures = 0;
  #textRoom: number;

  constructor(server: McpServer, tool: { source: string; name: string }, context: ToolContext) {
    this.#server = server;
    this.#tool = tool;
    this.#context = context;
    this.#textRoom = context.maxTextBytes;
  }

  async of(answer: unknown): Promise<ToolResult> {
    const { pieces, isError } = piecesOf(answer);
    const texts = pieces.flatMap((piece) => ('text' in piece ? piece.text : []));
    const linked = texts.length === pieces.length ? await this.#savedPictures(texts.join('\n')) : [];
    const parts = (await Promise.all([...pieces, ...linked].map((piece) => this.#partsOf(piece)))).flat();
    return { parts: parts.length ? parts : [textPart('[The result is empty.]')], isError };
  }

  async #partsOf(piece: Piece): Promise<Content[]> {
    if ('text' in piece) return this.#text(piece.text);
    const number = ++this.#pictures;
    const { source, name: tool } = this.#tool;
    const origin = { source, name: piece.name ?? (number > 1 ? `${tool} ${number}` : tool) };
    if (number > MAX_PICTURES_A_MESSAGE) {
      return [picturePart(withhold(origin, 'over-budget', `A result may hold ${MAX_PICTURES_A_MESSAGE} pictures.`))];
    }
    return [picturePart(await this.#context.admit('link' in piece ? this.#behind(piece.link) : piece.content, origin))];
  }

  #text(text: string): Content[] {
    if (this.#textRoom <= 0) return [];
    const { text: kept = '', cutAt } = excerpt(text, 1, Number.POSITIVE_INFINITY, this.#textRoom) ?? {};
    this.#textRoom = cutAt ? 0 : this.#textRoom - Buffer.byteLength(kept);
    return [textPart(cutAt ? `${kept}\n[The rest of the text is cut off, for its length.]` : kept)];
  }

  /** A link is read through its server, whatever its scheme, so that a server cannot make us read or fetch. */
  #behind(uri: string): Input {
    return async () => {
      const read = await this.#server.read(uri, this.#context.signal).then(contentOf, async (error: unknown) => {
        const [saved] = uri.startsWith('file:') ? await this.#savedPictures(uri) : [];
        if (saved) return saved.content;
        throw new Unshowable('not-found', `The server only linked to it, and could not read it: ${messageOf(error)}.`);
      });
      return Buffer.isBuffer(read) ? read : read();
    };
  }

  /** The pictures that the text names in the server's working folder. */
  async #savedPictures(text: string): Promise<{ name: string; content: () => Promise<OpenedFile> }[]> {
    if (this.#server.entry.url) return [];
    const folder = await followLinks(this.#server.folder);
    const whyNot = (path: string): AccessRefusal | undefined =>
      isWithin(path, folder) ? undefined : { detail: 'It is elsewhere.' };
    const files = new Files({ grants: [], whyNot }, folder);
    const paths = new Set<string>();
    for (const { span, alternatives } of pictureMentions(text.slice(0, this.#context.maxTextBytes))) {
      for (const { text: written } of [span, ...alternatives]) {
        const { path, found } = await files.locate(written);
        if (found) paths.add(path);
        if (found) break;
      }
    }
    const granted = this.#context.files;
    return [...paths].map((name) => ({ name, content: async () => granted.open(await granted.locate(name)) }));
  }
}
