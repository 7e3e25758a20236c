// A tool's result as MCP content, small enough for every client.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { ImageLoader } from '../media/image-loader.ts';
import { type Traits, traitsOf } from '../models/capabilities/providers.ts';
import type { Message } from '../models/conversation.ts';
import type { ToolResult } from '../tools/tool.ts';
import { listReceipts, receiptsAfter } from '../turn/report/receipts.ts';
import { type Plan, planRequest } from '../turn/request/plan.ts';
import { messagesFor } from '../turn/request/prompt.ts';

/** Claude Desktop refuses a result over 1 MB. The rest is for the JSON-RPC envelope. */
const MAX_RESULT_BYTES = 995_000;
/** The plan counts pictures and text, but neither receipts nor JSON's escapes. */
const USUAL_OVERHEAD_BYTES = 10_000;
/** Below this scale, the text of a screenshot cannot be read. */
const MIN_TILE_SCALE = 0.45;
const TOO_LARGE = 'The result is over 1 MB, so none of it is shown. Ask for less: fewer pages, or a region.';

/** The caller's model is unknown, so pictures are fitted to what every server takes. */
export function callersTraits(maxEdge: number | undefined): Traits {
  const vision = { max_edge: maxEdge, max_request_bytes: MAX_RESULT_BYTES };
  return { ...traitsOf({ provider: 'local', vision }), toolImages: 'native' };
}

export async function mcpResultOf(result: ToolResult, traits: Traits, loader: ImageLoader): Promise<CallToolResult> {
  let reserved = USUAL_OVERHEAD_BYTES;
  while (reserved < MAX_RESULT_BYTES) {
    const fitted = await fit(result, { ...traits, maxRequestBytes: MAX_RESULT_BYTES - reserved }, loader);
    const excess = Buffer.byteLength(JSON.stringify(fitted)) - MAX_RESULT_BYTES;
    if (excess <= 0) return fitted;
    reserved = 2 * reserved + excess;
  }
  return { content: [{ type: 'text', text: TOO_LARGE }], isError: true };
}

async function fit(result: ToolResult, traits: Traits, loader: ImageLoader): Promise<CallToolResult> {
  const { parts, isError } = result;
  const current: Message[] = [{ role: 'tool', callId: '', isError, parts }];
  const plan = await planRequest({
    modelKey: '',
    traits,
    loader,
    history: [],
    current,
    refusedImages: [],
    fixedBytes: 0,
  });
  // Fewer tiles that can be read, with a note on how to get the rest, are worth more than all of them blurred.
  const blurred = blurredTiles(plan);
  if (blurred > 1) return fit(result, { ...traits, maxImages: Math.floor(blurred / 2) }, loader);

  const receipts = listReceipts(plan.current, receiptsAfter(new Map(), plan, 'ready'));
  const content = messagesFor(plan, traits).flatMap((message) =>
    (message.role === 'tool' ? message.parts : []).map((part) =>
      part.type === 'text' ? part : { type: 'image' as const, mimeType: part.mimeType, data: part.base64 },
    ),
  );
  // Not in `structuredContent`, which some clients give their model in place of the pictures.
  return { content, isError, _meta: { 'mur/images': receipts } };
}

/** How many tiles a lone long picture has, if the limit on bytes has shrunk them too far. */
function blurredTiles({ fits }: Plan): number {
  const [only, another] = fits;
  if (!only || another) return 0;
  const [{ maxBytes }, { images }] = only;
  return maxBytes && images.some(({ scale }) => scale < MIN_TILE_SCALE) ? images.length : 0;
}
