import * as z from 'zod';
import { parseJson } from '../../../base/text.ts';
import { garbled, Refusal, type Reply, type StopReason } from '../../adapter.ts';
import { textPart } from '../../conversation.ts';
import { refusalOf } from '../../refusal.ts';
import { toolCall } from '../reply-parts.ts';

const tokens = z.number().nullish();
const Usage = z.object({
  input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  cache_read_input_tokens: tokens,
  output_tokens: tokens,
});
const text = z.string().default('');
const Block = z.looseObject({ type: z.string() });

const Event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message_start'), message: z.object({ usage: Usage.optional() }) }),
  z.object({ type: z.literal('content_block_start'), index: z.int(), content_block: Block }),
  z.object({
    type: z.literal('content_block_delta'),
    index: z.int(),
    delta: z.object({ text, partial_json: text, thinking: text, signature: text }),
  }),
  z.object({
    type: z.literal('message_delta'),
    delta: z.object({ stop_reason: z.string().nullish() }),
    usage: Usage.optional(),
  }),
  z.object({ type: z.literal('message_stop') }),
  z.object({ type: z.literal('error'), error: z.object({ type: text, message: text }) }),
]);

const STOPS: Record<string, StopReason> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
};
const STATUSES: Record<string, number> = { invalid_request_error: 400, rate_limit_error: 429, overloaded_error: 529 };

/** A content block, and what its deltas have added to it. */
interface Draft {
  block: z.infer<typeof Block>;
  body: string;
  signature: string;
}

export async function read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined> {
  const drafts = new Map<number, Draft>();
  const usage = { input_tokens: 0, output_tokens: 0 };
  let stop: StopReason = 'end';
  let finished = false;

  // Counts are running totals.
  const count = (seen: z.infer<typeof Usage> = {}): void => {
    const input =
      (seen.input_tokens ?? 0) + (seen.cache_creation_input_tokens ?? 0) + (seen.cache_read_input_tokens ?? 0);
    usage.input_tokens = Math.max(usage.input_tokens, input);
    usage.output_tokens = seen.output_tokens ?? usage.output_tokens;
  };

  for await (const data of events) {
    const json = parseJson(data);
    if (json === undefined && data !== '[DONE]') throw garbled('Anthropic Messages');
    // The API adds kinds of event over time, and asks that unknown ones be skipped.
    const event = Event.safeParse(json).data;
    switch (event?.type) {
      case 'message_start':
        count(event.message.usage);
        break;
      case 'content_block_start':
        drafts.set(event.index, { block: event.content_block, body: '', signature: '' });
        break;
      case 'content_block_delta': {
        const { delta } = event;
        const draft = drafts.get(event.index);
        if (!draft) break;
        draft.body += delta.text + delta.partial_json + delta.thinking;
        draft.signature += delta.signature;
        if (delta.text) onText(delta.text);
        break;
      }
      case 'message_delta':
        // The API asks that such an answer be discarded, and its calls not run.
        if (event.delta.stop_reason === 'schema_enforcement_failed') {
          throw new Refusal(500, 'The model wrote an answer that does not fit the schema.');
        }
        stop = STOPS[event.delta.stop_reason ?? ''] ?? 'end';
        count(event.usage);
        break;
      case 'message_stop':
        finished = true;
        break;
      case 'error':
        throw refusalOf(STATUSES[event.error.type] ?? 500, event.error.message, json);
    }
  }
  return finished ? { role: 'assistant', parts: [...drafts.values()].flatMap(partOf), stop, usage } : undefined;
}

function partOf({ block, body, signature }: Draft): Reply['parts'] {
  switch (block.type) {
    case 'text':
      return [textPart(body)];
    case 'tool_use':
      return [toolCall(String(block.id ?? ''), String(block.name), body || block.input)];
    case 'thinking':
      return [{ type: 'reasoning', block: { ...block, thinking: body, signature } }];
    case 'redacted_thinking':
      return [{ type: 'reasoning', block }];
    default:
      return [];
  }
}
