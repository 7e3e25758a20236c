import { json } from 'node:stream/consumers';
import { type Failure, MurError } from '../base/errors.ts';
import { requestJson } from '../base/http.ts';
import type { AgentFolder } from './folder.ts';
import { DRAIN_SIGNAL, daemonOf, launchOf, STOP_GRACE_MS, startAgent } from './lifecycle.ts';

/** Beside the time of a turn, for canceling what is left and starting the new process. */
const HANDOVER_MS = 60_000;

/** Waits for running turns, but no longer than one may take. */
export async function restartAgent(folder: AgentFolder): Promise<void> {
  const daemon = daemonOf(folder);
  if (daemon.pid()) {
    // A mistake in the new settings must not take down an agent that works.
    const { profile } = await (await import('./settings.ts')).loadSettings(folder);
    const turnMs = profile.limits.turn_timeout_secs * 1000;
    const overdue = AbortSignal.timeout(Math.min(turnMs + HANDOVER_MS, 2 ** 31 - 1));
    if (await handOver(folder, overdue)) return;
    await daemon.stop(DRAIN_SIGNAL, overdue.aborted ? 0 : turnMs + STOP_GRACE_MS);
  }
  await startAgent(folder);
}

/** Has the agent start its own successor. Gives `false` when it does not answer. */
async function handOver(folder: AgentFolder, signal: AbortSignal): Promise<boolean> {
  const endpoint = { url: new URL('http://localhost/restart'), socketPath: daemonOf(folder).socketPath };
  const response = await requestJson(endpoint, launchOf(folder), signal).catch(() => undefined);
  if (response?.statusCode !== 200) {
    response?.destroy();
    return false;
  }
  const { error } = (await json(response)) as { error?: Failure };
  if (error) throw new MurError(error.code, error.message);
  return true;
}
