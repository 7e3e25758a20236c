// The pictures that a turn has put into its reply. They are read from its messages, which alone are stored.

import type { Output } from '../../media/output.ts';
import { isWithheld } from '../../media/picture.ts';
import { type Message, picturesOf } from '../../models/conversation.ts';

/** In order, and each once. */
export function outputsIn(messages: Message[]): Output[] {
  const outputs = new Map<string, Output>();
  for (const { picture, output } of messages.flatMap(picturesOf)) {
    if (!output || isWithheld(picture) || outputs.has(picture.id)) continue;
    const { id, name, sha256, original } = picture;
    const { mimeType, width, height } = original;
    outputs.set(id, { id, name, mimeType, width, height, sha256, ...output });
  }
  return [...outputs.values()];
}

/** Those that have come from one state's messages to the next's. */
export function addedOutputs(before: Message[], after: Message[]): Output[] {
  return before.length === after.length ? [] : outputsIn(after).slice(outputsIn(before).length);
}
