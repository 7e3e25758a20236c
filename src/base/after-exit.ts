// Ends child processes, and cleans up after this process however it ends, `kill -9` included.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Starts a shell that runs `script` when its input closes, which the kernel sees to when this process ends.
 * The script gets `argument` as `$1`. The returned function calls it off.
 */
export function afterExit(script: string, argument: string): () => void {
  const waiting = `trap '' HUP INT TERM; read -r line; ${script}`;
  // In a process group of its own, so that a signal to ours does not end it too.
  const shell = spawn('/bin/sh', ['-c', waiting, 'sh', argument], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Callers also clean up by themselves, so they can do without a shell.
  shell.on('error', () => {}).unref();
  (shell.stdin as Socket | null)?.unref();
  return () => void shell.kill('SIGKILL');
}

/** For a child that was started `detached`, and so leads a process group. */
export function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // All of the group has ended.
  }
}
