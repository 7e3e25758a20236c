import * as z from 'zod';
import { messageOf } from '../base/errors.ts';
import { MAX_PICTURES_A_MESSAGE } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { Bytes } from '../media/image-loader.ts';
import { activeMasker } from '../media/masker.ts';
import { legendOf, type Output, SHOW_IMAGE } from '../media/output.ts';
import { type View, withhold } from '../media/picture.ts';
import type { Provenance } from '../media/provenance.ts';
import type { Receipt } from '../media/receipt.ts';
import { Source } from '../media/source.ts';
import { type Content, picturePart, textPart } from '../models/conversation.ts';
import { type BuiltInTool, defineTool, failure, type ToolContext, UNKNOWN_ID } from './tool.ts';

const SOURCE = 'ask_agent';
const MAX_CHAIN = 5;

export interface AgentRequest {
  text: string;
  files: { name: string; content: Bytes; view?: View; provenance?: Provenance }[];
  /** The agents that asked on the way, the first one first. */
  via: string[];
}

/** How to reach another agent is for a higher room to know. */
export type AskAgent = (agent: string, question: AgentRequest, signal: AbortSignal) => Promise<AgentAnswer>;

interface AgentAnswer {
  text: string;
  images: Receipt[];
  outputs: (Output & { content: Bytes })[];
  error?: { message: string };
}

const Args = z.object({
  agent: z.string(),
  text: z.string().describe('The whole question. The agent knows nothing of this conversation or of earlier questions'),
  images: z
    .array(z.string())
    .max(MAX_PICTURES_A_MESSAGE)
    .optional()
    .describe("Paths, or ids of this conversation's pictures"),
});

export function askAgentTool(self: string, allowed: readonly string[], ask: AskAgent): BuiltInTool {
  return defineTool({
    name: SOURCE,
    description: `Sends a question, with pictures, to another agent and gives its answer. You may ask: ${allowed.join(', ')}.`,
    args: Args,
    async run({ agent, text, images = [] }, context) {
      const via = [...context.via, self];
      if (!allowed.includes(agent)) {
        const commands = `\`mur agent perm allow-send ${self} AGENT\`, then \`mur agent restart ${self}\``;
        return failure(`${self} may ask only ${allowed.join(', ')}. To allow another, the user can run ${commands}.`);
      }
      if (via.includes(agent)) {
        return failure(`${agent} is waiting for this very answer, so it cannot be asked. Answer yourself.`);
      }
      if (via.length >= MAX_CHAIN) {
        return failure(`This question has passed through ${MAX_CHAIN} agents. Answer yourself.`);
      }

      const files = await Promise.all(images.map((image) => fileOf(image, context)));
      const answer = await ask(agent, { text, files, via }, context.signal).catch((error: unknown) => ({
        text: '',
        images: files.map(({ name }) => withhold({ source: SOURCE, name }, 'turn-failed', `${agent} was not reached.`)),
        outputs: [],
        error: { message: messageOf(error) },
      }));
      const words = answer.error
        ? `${agent} gave no answer: ${answer.error.message}`
        : `${agent} answers:\n${answer.text}`;
      const sent = answer.images.filter(({ source, id }) => source !== SHOW_IMAGE || !id);
      const shown = await Promise.all(answer.outputs.map((output) => handedOver(output, agent, context)));
      return {
        parts: [textPart(words), ...sent.map((it) => fateOf(it, agent)), ...shown.flat()],
        isError: Boolean(answer.error),
      };
    },
  });
}

async function fileOf(image: string, { recall, files }: ToolContext): Promise<AgentRequest['files'][number]> {
  const known = recall(image);
  if (known) return known;
  if (/^img_\w+$/.test(image)) {
    const unknown = new Unshowable('not-found', UNKNOWN_ID);
    return { name: image, content: () => Promise.reject(unknown) };
  }
  const place = await files.locate(image);
  return { name: place.path, content: () => files.read(place) };
}

async function handedOver(
  output: AgentAnswer['outputs'][number],
  agent: string,
  { admit }: ToolContext,
): Promise<Content[]> {
  const { name, content, note } = output;
  const about = `[${agent} shows you ${name}. Your user sees it only if you show it with show_image.]`;
  // The output is treated like the agent's words: a masked turn masks both now, and later masking leaves both out.
  const provenance = activeMasker() ? 'original' : 'unmasked-drawing';
  const drawing = async (): Promise<Source> =>
    new Source(Buffer.isBuffer(content) ? content : await content(), { provenance });
  const picture = await admit(drawing, { source: SOURCE, name });
  return [textPart([about, ...legendOf(output), ...(note ? [note] : [])].join('\n')), picturePart(picture)];
}

/** What the other agent did not get is withheld here too, so that this model and its user both know. */
function fateOf(receipt: Receipt, agent: string): Content {
  if (receipt.status !== 'withheld') return textPart(`[${agent} got ${receipt.name}.]`);
  return picturePart(
    withhold({ source: SOURCE, name: receipt.name }, receipt.reason, `${agent} did not get it. ${receipt.detail}`),
  );
}
