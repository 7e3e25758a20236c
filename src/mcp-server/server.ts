// Our tools for pictures and documents, for other agent programs, as an MCP server on stdio.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { LRUCache } from 'lru-cache';
import { DENIED_AT_FIRST, Entitlements } from '../access/entitlements.ts';
import { Files } from '../access/files.ts';
import type { AccessRefusal } from '../access/refusal.ts';
import { MurError } from '../base/errors.ts';
import { expandTilde } from '../base/home.ts';
import { packageVersion } from '../base/install.ts';
import { tuneSharp } from '../image/tuning.ts';
import { ImageLoader } from '../media/image-loader.ts';
import { SHOW_IMAGE } from '../media/output.ts';
import { type ImageRef, isWithheld } from '../media/picture.ts';
import { MemoryStore } from '../media/store.ts';
import { fitLimitsOf, type Traits } from '../models/capabilities/providers.ts';
import { withChildren } from '../models/conversation.ts';
import { toolsFor } from '../tools/table.ts';
import type { ToolContext } from '../tools/tool.ts';
import { admitView } from '../turn/input/admit.ts';
import { textRoom } from '../turn/request/context.ts';
import { capableModel } from '../turn/strategy/capable-model.ts';
import { callersTraits, mcpResultOf } from './result.ts';

const REMEMBERED_IDS = 1000;

export async function serveMcp({ allowRead, maxEdge }: { allowRead: string[]; maxEdge?: number }): Promise<void> {
  const entitlements = await entitlementsFor(allowRead);
  const traits = callersTraits(maxEdge);
  const contextOf = toolContexts(entitlements, traits);
  const tools = await toolsFor('mcp');
  tuneSharp();
  serveStdio(() => {
    const server = new McpServer({ name: 'mur', version: packageVersion() });
    const annotations = { readOnlyHint: true, openWorldHint: false };
    for (const tool of tools) {
      const description = `${tool.description} It may read: ${entitlements.grants.join(', ')}`;
      server.registerTool(tool.name, { description, inputSchema: tool.args, annotations }, async (args, { mcpReq }) => {
        const loader = new ImageLoader(new MemoryStore());
        return mcpResultOf(await tool.run(args, contextOf(loader, mcpReq.signal)), traits, loader);
      });
    }
    return server;
  });
}

async function entitlementsFor(folders: string[]): Promise<Entitlements> {
  if (folders.includes('')) throw new MurError('usage', 'A path is empty.', 'Give --allow-read a folder.');
  const read = folders.map((folder) => resolve(expandTilde(folder)));
  const entitlements = await Entitlements.load('mur', { read, deny: DENIED_AT_FIRST });
  for (const grant of entitlements.grants) {
    const objection = existsSync(grant) ? entitlements.whyNotGrantable(grant) : `There is no ${grant}.`;
    if (objection) throw new MurError('usage', objection);
  }
  return entitlements;
}

/** Each call has a context of its own, and they share the ids of the pictures that were shown. */
function toolContexts(
  entitlements: Entitlements,
  traits: Traits,
): (loader: ImageLoader, signal: AbortSignal) => ToolContext {
  // No bytes are kept: an id leads back to its file.
  const seen = new LRUCache<string, ImageRef>({ max: REMEMBERED_IDS });
  const { grants } = entitlements;
  const detail = `This server may read only ${grants.join(', ')}. To allow more, start it with --allow-read.`;
  const whyNot = (path: string): AccessRefusal | undefined => entitlements.whyNot(path) && { detail };
  return (loader, signal) => {
    // A client that starts us in its project means paths from there.
    const files = new Files({ grants, whyNot }, process.cwd(), grants[0]);
    return {
      files,
      signal,
      via: [],
      maxTextBytes: textRoom(traits),
      limits: fitLimitsOf(traits),
      open: (content) => loader.open(content, signal),
      admit: async (content, origin, view) => {
        const picture = await loader.admit(content, origin, fitLimitsOf(traits), view, { signal });
        // An output has no file that its id could lead back to.
        if (!isWithheld(picture) && origin.source !== SHOW_IMAGE) seen.set(picture.id, picture);
        return picture;
      },
      show: async (content, origin, view) => {
        const admission = { loader, traits, strategy: capableModel, question: '', query: '', signal };
        const part = await admitView({ content, view }, origin, admission);
        for (const { picture } of withChildren(part)) if (!isWithheld(picture)) seen.set(picture.id, picture);
        return part;
      },
      recall: (id) => {
        const image = seen.get(id);
        return (
          image && {
            ...image,
            content: () => files.locateAndRead(image.name),
            opened: async () => files.open(await files.locate(image.name)),
          }
        );
      },
    };
  };
}
