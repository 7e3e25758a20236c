import type { AgentFolder } from '../agent/folder.ts';
import { failureOf } from '../base/errors.ts';
import { AgentClient } from '../transport/client/client.ts';
import { ConversationsClient } from '../transport/client/conversations.ts';
import { advanced, type Step } from '../turn/report/steps.ts';
import type { TurnEvent } from '../turn/types.ts';
import type { PageEvent } from './api.ts';

/** Sends a turn's events from its first, and then its `end`. Never throws. */
export async function follow(
  folder: AgentFolder,
  id: string,
  send: (event: PageEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  let steps: Step[] = [];
  const hear = (event: TurnEvent): void => {
    steps = advanced(steps, event);
    if (!signal.aborted) send(event);
  };
  // Watching fails for a turn that has ended. Either way, the stored turn has the last word.
  const failure = await new AgentClient(folder).watch(id, hear, signal).then(({ error }) => error, failureOf);
  const ending = await new ConversationsClient(folder).ending(id, steps, failure);
  if (!signal.aborted) send({ type: 'end', ...ending });
}
