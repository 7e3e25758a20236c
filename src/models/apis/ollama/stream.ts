import * as z from 'zod';
import { parseJson } from '../../../base/text.ts';
import { garbled, NO_USAGE, type Reply } from '../../adapter.ts';
import type { ToolCall } from '../../conversation.ts';
import { refusalOf } from '../../refusal.ts';
import { endsInRepetition, partsOf, toolCall } from '../reply-parts.ts';

const text = z.string().default('');
const Call = z.object({ id: text, function: z.object({ name: z.string(), arguments: z.unknown().optional() }) });

const Line = z.object({
  message: z.object({ content: text, thinking: text, tool_calls: z.array(Call).nullish() }).prefault({}),
  done: z.boolean().default(false),
  done_reason: text,
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
  error: text,
});

const REPEATED = { stop: 'repetition', usage: NO_USAGE } as const;

export async function read(lines: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined> {
  const calls: ToolCall[] = [];
  let answer = '';
  let thinking = '';
  let ending: Pick<Reply, 'stop' | 'usage'> | undefined;

  for await (const data of lines) {
    const line = Line.safeParse(parseJson(data)).data;
    if (!line) throw garbled("Ollama's chat");
    // Newer builds say why they stop.
    if (line.error.includes('token repeat limit')) ending = REPEATED;
    else if (line.error) throw refusalOf(500, line.error);
    const { content, tool_calls } = line.message;
    answer += content;
    thinking += line.message.thinking;
    if (content) onText(content);
    for (const { id, function: call } of tool_calls ?? []) calls.push(toolCall(id, call.name, call.arguments));
    if (!line.done) continue;
    const usage = { input_tokens: line.prompt_eval_count, output_tokens: line.eval_count };
    ending = { stop: line.done_reason === 'length' ? 'length' : 'end', usage };
  }
  if (!ending && endsInRepetition(answer || thinking)) ending = REPEATED;
  // Templates show the model only the thinking that came before its calls.
  const block = calls.length && thinking ? { thinking } : undefined;
  return ending && { role: 'assistant', parts: partsOf(answer, calls, block), ...ending };
}
