// Background processes that serve HTTP on a Unix socket: the agents, and the built-in model's engine.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, openSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, type Failure, failureOf, MurError, systemCode } from './errors.ts';
import { isLocked, tryLock } from './lock.ts';
import { isListening, socketAddress } from './socket.ts';
import { readTextFile } from './text.ts';

const POLL_MS = 25;

/** What a starting daemon tells the command that spawned it. */
type Report = 'ready' | Failure;

export interface Launch {
  /** Node's arguments: the script, then its own. */
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** The code of the error for a process that dies before it is ready. */
  failsAs: ErrorCode;
}

/** One daemon's files, which share a stem: `STEM.sock`, `STEM.lock`, `STEM.pid` and `STEM.log`. */
export class Daemon {
  readonly socketPath: string;
  readonly logPath: string;
  readonly #stem: string;

  constructor(stem: string) {
    this.#stem = stem;
    this.socketPath = socketAddress(`${stem}.sock`);
    this.logPath = `${stem}.log`;
  }

  /** The process that holds the lock now. A pid file that a crash left behind does not count. */
  pid(): number | undefined {
    if (!this.#isClaimed()) return undefined;
    return Number(readTextFile(`${this.#stem}.pid`)) || undefined;
  }

  /** Returns once the socket answers. Gives `false` when it did so without our starting anything. */
  async start(launch: Launch): Promise<boolean> {
    while (!(await isListening(this.socketPath))) {
      // A holder that does not listen is on its way up or down.
      if (this.#isClaimed()) await sleep(POLL_MS);
      else if (await this.#spawn(launch)) return true;
    }
    return false;
  }

  /** Signals the process and waits for its end, killing it after `graceMs`. Gives `false` when none ran. */
  async stop(signal: NodeJS.Signals, graceMs: number): Promise<boolean> {
    const pid = this.pid();
    if (!pid) return false;
    const deadline = performance.now() + graceMs;
    signalIfAlive(pid, signal);
    // Its pid file goes a moment before its lock does.
    while (this.#isClaimed() && (this.pid() ?? pid) === pid) {
      if (performance.now() > deadline) signalIfAlive(pid, 'SIGKILL');
      await sleep(POLL_MS);
    }
    return true;
  }

  /** In the daemon: becomes the only one, until the process ends. Gives `false` when another already is. */
  claim(): boolean {
    if (!tryLock(`${this.#stem}.lock`)) return false;
    writeFileSync(`${this.#stem}.pid`, String(process.pid));
    process.once('exit', () => {
      for (const path of [this.socketPath, `${this.#stem}.sock`, `${this.#stem}.pid`]) rmSync(path, { force: true });
    });
    return true;
  }

  /** In the daemon, after `claim`: listens on the socket, for the owner alone, and reports that it is ready. */
  async listen(server: Server): Promise<void> {
    const advertised = `${this.#stem}.sock`;
    for (const path of [this.socketPath, advertised]) rmSync(path, { force: true });
    await once(server.listen(this.socketPath), 'listening');
    chmodSync(this.socketPath, 0o600);
    if (advertised !== this.socketPath) symlinkSync(this.socketPath, advertised);
    await report('ready');
  }

  #isClaimed(): boolean {
    return isLocked(`${this.#stem}.lock`);
  }

  /** Gives `false` when the new process lost the race to another. */
  async #spawn({ args, env, failsAs }: Launch): Promise<boolean> {
    const log = openSync(this.logPath, 'a', 0o600);
    const child = spawn(process.execPath, args, {
      detached: true,
      env: { ...process.env, ...env },
      stdio: ['ignore', log, log, 'ipc'],
    });
    closeSync(log);
    const outcome = await new Promise<Report | undefined>((resolve, reject) => {
      child.once('message', resolve).once('error', reject);
      child.once('close', () => resolve(undefined));
    });
    if (child.connected) child.disconnect();
    child.unref();

    if (outcome === 'ready') return true;
    if (child.pid !== this.pid() && this.#isClaimed()) return false;
    if (outcome) throw new MurError(outcome.code, outcome.message);
    throw new MurError(failsAs, 'The process ended before it was ready.', `Its log is ${this.logPath}.`);
  }
}

/** In a daemon that could not start: tells the command that is waiting for it why. */
export function reportFailure(error: unknown): Promise<void> {
  return report(failureOf(error));
}

function report(outcome: Report): Promise<void> {
  return new Promise((sent) => (process.send ? process.send(outcome, () => sent()) : sent()));
}

function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (systemCode(error) !== 'ESRCH') throw error;
  }
}
