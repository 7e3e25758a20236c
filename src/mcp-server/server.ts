// `view_image` for other agent programs, as an MCP server on stdio.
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
import { fitLimitsOf, type Traits, traitsOf } from '../models/capabilities/providers.ts';
import type { Message } from '../models/conversation.ts';
import type { ToolContext } from '../tools/tool.ts';
import { ViewArgs, viewImageTool } from '../tools/view-image.ts';
import { listReceipts, receiptsAfter } from '../turn/report/receipts.ts';
import { textRoom } from '../turn/request/context.ts';
import { planRequest } from '../turn/request/plan.ts';
import { messagesFor } from '../turn/request/prompt.ts';
import { ImageLoader } from '../vision/image-loader.ts';
import { type ImageRef, isWithheld } from '../vision/picture.ts';
import { MemoryStore } from '../vision/store.ts';
import { tuneSharp } from '../vision/tuning.ts';

/** The official clients close the connection on a message over 10 MiB. */
const MAX_RESULT_BYTES = 9_000_000;
const REMEMBERED_IDS = 1000;

export async function serveMcp({ allowRead, maxEdge }: { allowRead: string[]; maxEdge?: number }): Promise<void> {
  const viewer = new Viewer(await entitlementsFor(allowRead), maxEdge);
  tuneSharp();
  serveStdio(() => {
    const server = new McpServer({ name: 'mur', version: packageVersion() });
    const description = `${viewImageTool.description} It may read: ${viewer.grants.join(', ')}`;
    const tool = { description, inputSchema: ViewArgs, annotations: { readOnlyHint: true, openWorldHint: false } };
    server.registerTool(viewImageTool.name, tool, (args, { mcpReq }) => viewer.view(args, mcpReq.signal));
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

class Viewer {
  readonly grants: readonly string[];
  readonly #entitlements: Entitlements;
  readonly #traits: Traits;
  /** No bytes are kept: an id leads back to its file. */
  readonly #seen = new LRUCache<string, ImageRef>({ max: REMEMBERED_IDS });

  constructor(entitlements: Entitlements, maxEdge: number | undefined) {
    const vision = { max_edge: maxEdge, max_request_bytes: MAX_RESULT_BYTES };
    this.grants = entitlements.grants;
    this.#entitlements = entitlements;
    this.#traits = { ...traitsOf({ provider: 'local', vision }), toolImages: 'native' };
  }

  async view(args: unknown, signal: AbortSignal): Promise<CallToolResult> {
    const traits = this.#traits;
    const loader = new ImageLoader(new MemoryStore());
    const { parts, isError } = await viewImageTool.run(args, this.#context(loader, signal));
    const current: Message[] = [{ role: 'tool', callId: '', isError, parts }];
    const plan = await planRequest({ modelKey: '', traits, loader, history: [], current, bans: [], fixedBytes: 0 });
    const receipts = listReceipts(plan.current, receiptsAfter(new Map(), plan, 'ready'));

    const content = messagesFor(plan, traits).flatMap((message) =>
      (message.role === 'tool' ? message.parts : []).map((part) =>
        part.type === 'text' ? part : { type: 'image' as const, mimeType: part.mimeType, data: part.base64 },
      ),
    );
    // Not in `structuredContent`, which some clients give their model in place of the pictures.
    return { content, isError, _meta: { 'mur/images': receipts } };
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
      admit: async (content, origin, view) => {
        const picture = await loader.admit(content, origin, fitLimitsOf(this.#traits), view);
        if (!isWithheld(picture)) this.#seen.set(picture.id, picture);
        return picture;
      },
      recall: (id) => {
        const image = this.#seen.get(id);
        return image && { ...image, content: () => files.locateAndRead(image.name) };
      },
    };
  }
}
