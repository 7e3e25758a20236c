import { signal } from '@preact/signals';
import { messageOf } from '../../../base/errors.ts';

/** Why nothing new is heard of agents and turns. It goes when something is. */
export const liveFault = signal('');
/** Why the user's last action failed. It goes with the next. */
export const actionFault = signal('');

export async function attempt(action: () => Promise<unknown>): Promise<void> {
  actionFault.value = '';
  try {
    await action();
  } catch (error) {
    actionFault.value = messageOf(error);
  }
}
