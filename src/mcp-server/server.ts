// Our tools for pictures and documents, for other agent programs, as an MCP server on stdio.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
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
import { type ImageRef, isWithheld } from '../media/picture.ts';
import { MemoryStore } from '../media/store.ts';
import { fitLimitsOf, type Traits } from '../models/capabilities/providers.ts';
import { toolsFor } from '../tools/table.ts';
import type { Tool, ToolContext } from '../tools/tool.ts';
import { textRoom } from '../turn/request/context.ts';
import { callersTraits, mcpResultOf } from './result.ts';

const REMEMBERED_IDS = 1000;

export async function serveMcp({ allowRead, maxEdge }: { allowRead: string[]; maxEdge?: number }): Promise<void> {
  const runner = new ToolRunner(await entitlementsFor(allowRead), maxEdge);
  const tools = await toolsFor('mcp');
  tuneSharp();
  serveStdio(() => {
    const server = new McpServer({ name: 'mur', version: packageVersion() });
    const annotations = { readOnlyHint: true, openWorldHint: false };
    for (const tool of tools) {
      const description = `${tool.description} It may read: ${runner.grants.join(', ')}`;
      server.registerTool(tool.name, { description, inputSchema: tool.args, annotations }, (args, { mcpReq }) =>
        runner.call(tool, args, mcpReq.signal),
      );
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

class ToolRunner {
  readonly grants: readonly string[];
  readonly #entitlements: Entitlements;
  readonly #traits: Traits;
  /** No bytes are kept: an id leads back to its file. */
  readonly #seen = new LRUCache<string, ImageRef>({ max: REMEMBERED_IDS });

  constructor(entitlements: Entitlements, maxEdge: number | undefined) {
    this.grants = entitlements.grants;
    this.#entitlements = entitlements;
    this.#traits = callersTraits(maxEdge);
  }

  async call(tool: Tool, args: unknown, signal: AbortSignal): Promise<CallToolResult> {
    const loader = new ImageLoader(new MemoryStore());
    return mcpResultOf(await tool.run(args, this.#context(loader, signal)), this.#traits, loader);
  }

  #context(loader: ImageLoader, signal: AbortSignal): ToolContext {
    const { grants } = this;
    const detail = `This server may read only ${grants.join(', ')}. To allow more, start it with --allow-read.`;
    const whyNot = (path: string): AccessRefusal | undefined => this.#entitlements.whyNot(path) && { detail };
    // A client that starts us in its project means paths from there.
    const files = new Files({ grants, whyNot }, process.cwd(), grants[0]);
    return {
      files,
      signal,
      via: [],
      maxTextBytes: textRoom(this.#traits),
      limits: fitLimitsOf(this.#traits),
      open: (content) => loader.open(content, signal),
      admit: async (content, origin, view) => {
        const picture = await loader.admit(content, origin, fitLimitsOf(this.#traits), view, { signal });
        if (!isWithheld(picture)) this.#seen.set(picture.id, picture);
        return picture;
      },
      recall: (id) => {
        const image = this.#seen.get(id);
        return (
          image && {
            ...image,
            content: () => files.locateAndRead(image.name),
            opened: async () => files.open(await files.locate(image.name)),
          }
        );
      },
    };
  }
}
