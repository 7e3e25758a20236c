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
import { type Origin, withhold } from '../../media/picture.ts';
import type { Opened } from '../../media/read.ts';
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
      return resultOf(answer, server, { source: name, name: listed.name }, context);
    },
  };
}

async function resultOf(answer: unknown, server: McpServer, tool: Origin, context: ToolContext): Promise<ToolResult> {
  const { pieces, isError } = piecesOf(answer);
  const texts = pieces.flatMap((piece) => ('text' in piece ? piece.text : []));
  const saved = texts.length === pieces.length ? await savedPictures(texts.join('\n'), server, context) : [];
  let pictures = 0;
  let textRoom = context.maxTextBytes;

  const partsOf = async (piece: Piece): Promise<Content[]> => {
    if ('text' in piece) {
      if (textRoom <= 0) return [];
      const { text: kept = '', cutAt } = excerpt(piece.text, 1, Number.POSITIVE_INFINITY, textRoom) ?? {};
      textRoom = cutAt ? 0 : textRoom - Buffer.byteLength(kept);
      return [textPart(cutAt ? `${kept}\n[The rest of the text is cut off, for its length.]` : kept)];
    }
    const number = ++pictures;
    const origin = { source: tool.source, name: piece.name ?? (number > 1 ? `${tool.name} ${number}` : tool.name) };
    if (number > MAX_PICTURES_A_MESSAGE) {
      return [picturePart(withhold(origin, 'over-budget', `A result may hold ${MAX_PICTURES_A_MESSAGE} pictures.`))];
    }
    const content = 'link' in piece ? linkedContent(piece.link, server, context) : piece.content;
    return [picturePart(await context.admit(content, origin))];
  };
  const parts = (await Promise.all([...pieces, ...saved].map(partsOf))).flat();
  return { parts: parts.length ? parts : [textPart('[The result is empty.]')], isError };
}

/** A link is read through its server, whatever its scheme, so that a server cannot make us read or fetch. */
function linkedContent(uri: string, server: McpServer, context: ToolContext): Input {
  return async () => {
    const read = await server.read(uri, context.signal).then(contentOf, async (error: unknown) => {
      const [saved] = uri.startsWith('file:') ? await savedPictures(uri, server, context) : [];
      if (saved) return saved.content;
      throw new Unshowable('not-found', `The server only linked to it, and could not read it: ${messageOf(error)}.`);
    });
    return Buffer.isBuffer(read) ? read : read();
  };
}

/** The pictures that the text names in the server's working folder. */
async function savedPictures(
  text: string,
  server: McpServer,
  context: ToolContext,
): Promise<{ name: string; content: () => Promise<Opened> }[]> {
  if (server.entry.url) return [];
  const folder = await followLinks(server.folder);
  const whyNot = (path: string): AccessRefusal | undefined =>
    isWithin(path, folder) ? undefined : { detail: 'It is elsewhere.' };
  const files = new Files({ grants: [], whyNot }, folder);
  const paths = new Set<string>();
  for (const { span, alternatives } of pictureMentions(text.slice(0, context.maxTextBytes))) {
    for (const { text: written } of [span, ...alternatives]) {
      const { path, found } = await files.locate(written);
      if (found) paths.add(path);
      if (found) break;
    }
  }
  const granted = context.files;
  return [...paths].map((name) => ({ name, content: async () => granted.open(await granted.locate(name)) }));
}
