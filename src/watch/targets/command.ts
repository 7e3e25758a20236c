// Runs the user's own command line, just as it was written. All that comes from an event goes to its stdin.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import type { TimelineItem } from '../../agent/timeline-item.ts';
import { signalGroup } from '../../base/after-exit.ts';
import { MINUTE } from '../../base/duration.ts';
import { MurError } from '../../base/errors.ts';

const SHELL = '/bin/sh';

export async function runCommand(command: string, item: TimelineItem): Promise<void> {
  const child = spawn(SHELL, ['-c', command], { cwd: homedir(), stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  const timer = setTimeout(() => signalGroup(child, 'SIGKILL'), MINUTE);
  child.stdin.on('error', () => {}).end(`${JSON.stringify(item)}\n`);
  const [code, signal] = await once(child, 'exit').finally(() => clearTimeout(timer));
  if (signal) throw new Error(`The command was ended by ${signal}. It may take a minute.`);
  if (code) throw new Error(`The command ended with exit code ${code}.`);
}

/** Throws for a command that the shell cannot parse, or whose program it does not find. Nothing of it is run. */
export function checkCommand(command: string): void {
  const succeeds = (...args: string[]): boolean =>
    spawnSync(SHELL, args, { cwd: homedir(), stdio: 'ignore' }).status === 0;
  if (!succeeds('-n', '-c', command))
    throw new MurError('usage', 'The shell cannot read the command of --run.', 'Check its quotes.');
  const [, program] = /^(~?[\w./+-]+|'[^']+'|"[^"$`\\]+")(?:\s|$)/.exec(command) ?? [];
  const isRunnable = `found=$(command -v -- ${program}) && case $found in */*) [ -f "$found" ] && [ -x "$found" ];; esac`;
  if (!program || succeeds('-c', isRunnable)) return;
  const remedy = 'Give its full path, and check that it is executable. It runs in your home folder.';
  throw new MurError('usage', `--run names ${program}, which is no program.`, remedy);
}
