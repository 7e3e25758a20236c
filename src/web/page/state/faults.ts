import { signal } from '@preact/signals';
import { type ErrorCode, MurError, messageOf } from '../../../base/errors.ts';

/** Why nothing new is heard of agents and turns. It goes when something is. */
export const liveFault = signal('');
/** Why the user's last action failed. It goes with the next. */
export const actionFault = signal('');

/** With these an agent does not start, or does not answer. */
const OF_THE_AGENT: ErrorCode[] = ['missing-secret', 'bad-config', 'agent-unavailable'];
let agentsFault = '';

export async function attempt(action: () => Promise<unknown>): Promise<void> {
  actionFault.value = '';
  try {
    await action();
  } catch (error) {
    actionFault.value = messageOf(error);
    if (error instanceof MurError && OF_THE_AGENT.includes(error.code)) agentsFault = error.message;
  }
}

/** For when the agent has started anew, which shows that the remedy was followed. */
export function clearAgentsFault(): void {
  if (actionFault.value === agentsFault) actionFault.value = '';
}
