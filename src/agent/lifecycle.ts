// An agent's process, as other commands see it.
import { Daemon, type Launch } from '../base/daemon.ts';
import { packagePath } from '../base/install.ts';
import type { AgentFolder } from './folder.ts';

/** Asks an agent to end once its turns have. SIGTERM cancels them. */
export const DRAIN_SIGNAL = 'SIGUSR2';
export const STOP_GRACE_MS = 10_000;
/** Set in a service's file. The service manager starts the agent again whenever it ends. */
export const SERVICE_VARIABLE = 'MUR_SERVICE';

export function daemonOf(folder: AgentFolder): Daemon {
  return new Daemon(folder.daemonStem);
}

export function launchOf(folder: AgentFolder): Launch {
  return {
    execPath: process.execPath,
    cwd: process.cwd(),
    args: [packagePath('dist', 'mur.cjs'), 'agent', 'run', folder.name],
    // sharp and file access share libuv's threads; with the usual four, four slow decodes would stall every turn.
    // glibc would give each of those threads a heap of its own, and hand little of it back.
    env: { ...process.env, UV_THREADPOOL_SIZE: '16', MALLOC_ARENA_MAX: '2' },
    failsAs: 'agent-unavailable',
  };
}

/** Gives `false` when it was running already. */
export function startAgent(folder: AgentFolder): Promise<boolean> {
  return daemonOf(folder).start(launchOf(folder), `mur agent restart ${folder.name}`);
}

/** Gives `false` when it was not running. */
export function stopAgent(folder: AgentFolder): Promise<boolean> {
  return daemonOf(folder).stop('SIGTERM', STOP_GRACE_MS);
}
