// A request as JSON, without passing its pictures through JSON.stringify. That would scan megabytes for
// characters to escape, widen them all for the sake of one dash in the text, and then narrow them again.
import { randomUUID } from 'node:crypto';
import { JsonPieces } from '../base/http.ts';
import { imagesIn, type Prompt, type PromptMessage } from './adapter.ts';

/** No text can spell it. */
const MARK = randomUUID();

export function serialize(prompt: Prompt, bodyOf: (prompt: Prompt) => unknown): JsonPieces {
  const held: string[] = [];
  const hollow = (message: PromptMessage): PromptMessage => {
    if (message.role === 'assistant' || !imagesIn(message.parts).length) return message;
    const parts = message.parts.map((part) =>
      part.type === 'image' ? { ...part, base64: `${MARK}${held.push(part.base64) - 1}${MARK}` } : part,
    );
    return { ...message, parts };
  };
  const json = JSON.stringify(bodyOf({ ...prompt, messages: prompt.messages.map(hollow) }));
  return new JsonPieces(json.split(MARK).map((piece, i) => (i % 2 ? (held[Number(piece)] ?? '') : Buffer.from(piece))));
}
