import type { AgentFolder } from './folder.ts';
import { DRAIN_SIGNAL, daemonOf, STOP_GRACE_MS, startAgent } from './lifecycle.ts';

/** Waits for running turns, but no longer than one may take. */
export async function restartAgent(folder: AgentFolder): Promise<void> {
  if (daemonOf(folder).pid()) {
    // A mistake in the new settings must not take down an agent that works.
    const { profile } = await (await import('./settings.ts')).loadSettings(folder);
    await daemonOf(folder).stop(DRAIN_SIGNAL, profile.limits.turn_timeout_secs * 1000 + STOP_GRACE_MS);
  }
  await startAgent(folder);
}
