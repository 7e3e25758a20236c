// Puts a reply's parts together, for the APIs that stream its text, calls and reasoning apart.
import { randomUUID } from 'node:crypto';
import { type Reasoning, type TextPart, type ToolCall, textPart } from '../conversation.ts';

/** Some servers give a call no id. */
export function toolCall(id: string | null | undefined, name: string, args: unknown): ToolCall {
  return { type: 'tool-call', id: id || randomUUID().replaceAll('-', '').slice(0, 9), name, args };
}

export function partsOf(
  text: string,
  calls: ToolCall[],
  block: Reasoning['block'] | undefined,
): (Reasoning | TextPart | ToolCall)[] {
  return [...(block ? [{ type: 'reasoning', block } as const] : []), ...(text ? [textPart(text)] : []), ...calls];
}
