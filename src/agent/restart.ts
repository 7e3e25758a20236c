import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Failure, MurError, UnsetKey } from '../base/errors.ts';
import { type Endpoint, requestJson } from '../base/http.ts';
import { isListening } from '../base/socket.ts';
import type { AgentFolder } from './folder.ts';
import { DRAIN_SIGNAL, daemonOf, launchOf, STOP_GRACE_MS, startAgent } from './lifecycle.ts';

/** Beside the time of a turn, for canceling what is left and starting the new process. */
const HANDOVER_MS = 60_000;
const ANSWER_MS = 10_000;
const POLL_MS = 100;

/** Waits for running turns, but no longer than one may take. */
export async function restartAgent(folder: AgentFolder): Promise<void> {
  const daemon = daemonOf(folder);
  if (daemon.pid()) {
    if (await isService(folder)) return restartService(folder);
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
  const response = await requestJson(endpointOf(folder), launchOf(folder), signal).catch(() => undefined);
  if (response?.statusCode !== 200) {
    response?.destroy();
    return false;
  }
  const { error } = (await json(response)) as { error?: Failure };
  if (error) throw new MurError(error.code, error.message);
  return true;
}

async function isService(folder: AgentFolder): Promise<boolean> {
  const answer = await requestJson(endpointOf(folder), undefined, AbortSignal.timeout(ANSWER_MS))
    .then((response) => json(response) as Promise<{ isService?: boolean }>)
    .catch(() => undefined);
  return answer?.isService === true;
}

/** Lets the agent end, and waits for the service manager to start it again. */
async function restartService(folder: AgentFolder): Promise<void> {
  const [{ loadSettings }, { readProfile }] = await Promise.all([import('./settings.ts'), import('./profile.ts')]);
  // A service has keys that this command lacks.
  await loadSettings(folder).catch((error: unknown) => (error instanceof UnsetKey ? undefined : Promise.reject(error)));
  const daemon = daemonOf(folder);
  await daemon.stop(DRAIN_SIGNAL, readProfile(folder).value.limits.turn_timeout_secs * 1000 + STOP_GRACE_MS);
  const overdue = AbortSignal.timeout(HANDOVER_MS);
  while (!(await isListening(daemon.socketPath))) {
    if (overdue.aborted) {
      const problem = `${folder.name} has ended, and its service has not started it again.`;
      throw new MurError('agent-unavailable', problem, `Look for the reason with: mur agent logs ${folder.name}`);
    }
    await sleep(POLL_MS);
  }
}

function endpointOf(folder: AgentFolder): Endpoint {
  return { url: new URL('http://localhost/restart'), socketPath: daemonOf(folder).socketPath };
}
