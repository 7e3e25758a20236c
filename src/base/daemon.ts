// Background processes that serve HTTP on a Unix socket: the agents, and the built-in model's engine.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, existsSync, openSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, type Failure, failureOf, MurError, partsOf, systemCode, UnsetKey } from './errors.ts';
import { isLocked, type Lock, tryLock } from './lock.ts';
import { isListening, socketAddress } from './socket.ts';
import { readTextFile } from './text.ts';
import { atMost } from './waiting.ts';

const EXIT_WAIT_MS = 5000;
const POLL_MS = 25;
/** Longer than a daemon takes to start or to end. */
const SILENCE_MS = 30_000;
const SOCKET_CHECK_MS = 1000;

/** What a starting daemon tells the command that spawned it. */
type Report = 'ready' | (Failure & { problem?: string; remedy?: string; variable?: string });

export interface Launch {
  /** `execPath`, `cwd` and `env` default to this process's. */
  execPath?: string;
  cwd?: string;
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
  #lock?: Lock;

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

  /**
   * Returns once the socket answers. Gives `false` when it did so without our starting anything.
   * `remedy` is the command that ends a process which runs and never answers.
   */
  async start(launch: Launch, remedy: string): Promise<boolean> {
    const deadline = performance.now() + SILENCE_MS;
    while (!(await isListening(this.socketPath))) {
      if (!this.#isClaimed()) {
        if (await this.#spawn(launch)) return true;
      } else if (performance.now() < deadline) {
        // A holder that does not listen is on its way up or down.
        await sleep(POLL_MS);
      } else {
        const cause = `Process ${this.pid()} is running, but does not answer at ${this.socketPath}.`;
        throw new MurError(launch.failsAs, cause, `Run: ${remedy}`);
      }
    }
    return false;
  }

  /** Signals the process and waits for its end, killing it after `graceMs`. Gives `false` when none ran. */
  async stop(signal: NodeJS.Signals, graceMs: number): Promise<boolean> {
    const pid = this.pid();
    if (!pid) return false;
    const deadline = performance.now() + graceMs;
    signalIfAlive(pid, signal);
    // An ending daemon removes its pid file a moment before it drops its lock.
    while (this.#isClaimed() && (this.pid() ?? pid) === pid) {
      if (performance.now() > deadline) signalIfAlive(pid, 'SIGKILL');
      await sleep(POLL_MS);
    }
    return true;
  }

  /** In the daemon: becomes the only one, until the process ends. Gives `false` when another already is. */
  claim(): boolean {
    this.#lock = tryLock(`${this.#stem}.lock`);
    if (!this.#lock) return false;
    writeFileSync(`${this.#stem}.pid`, String(process.pid));
    process.once('exit', () => {
      if (!this.#lock) return;
      for (const path of [this.socketPath, `${this.#stem}.sock`, `${this.#stem}.pid`]) rmSync(path, { force: true });
    });
    return true;
  }

  /** In the daemon, after `claim`: listens on the socket, for the owner alone, and reports that it is ready. */
  async listen(server: Server): Promise<void> {
    await this.#bind(server);
    // Cleaners of temporary folders delete sockets, and then nobody could reach this process.
    const check = setInterval(() => {
      if (!this.#lock || !server.listening || existsSync(this.socketPath)) return;
      if (!existsSync(dirname(this.#stem))) clearInterval(check);
      else this.#bind(server.close()).catch(() => clearInterval(check));
    }, SOCKET_CHECK_MS).unref();
    await report('ready');
  }

  /** In the daemon: gives up its claim, and starts the next. Its socket answers until that one takes the path. */
  async handOver(launch: Launch, onSpawn: (successor: ChildProcess) => void): Promise<void> {
    rmSync(`${this.#stem}.pid`, { force: true });
    this.#lock?.release();
    this.#lock = undefined;
    await this.#spawn(launch, onSpawn);
  }

  /** Binds under a temporary name and renames, so that the socket is never missing during a handover. */
  async #bind(server: Server): Promise<void> {
    const advertised = `${this.#stem}.sock`;
    const draft = `${socketAddress(advertised)}~`;
    rmSync(draft, { force: true });
    await once(server.listen(draft), 'listening');
    chmodSync(draft, 0o600);
    renameSync(draft, this.socketPath);
    if (advertised === this.socketPath) return;
    symlinkSync(this.socketPath, `${advertised}~${process.pid}`);
    renameSync(`${advertised}~${process.pid}`, advertised);
  }

  #isClaimed(): boolean {
    return isLocked(`${this.#stem}.lock`);
  }

  /** Gives `false` when the new process lost the race to another. */
  async #spawn(launch: Launch, onSpawn?: (child: ChildProcess) => void): Promise<boolean> {
    const { execPath = process.execPath, args, cwd, env, failsAs } = launch;
    const log = openSync(this.logPath, 'a', 0o600);
    const child = spawn(execPath, args, { detached: true, cwd, env, stdio: ['ignore', log, log, 'ipc'] });
    closeSync(log);
    const exited = new Promise((resolve) => child.once('exit', resolve));
    onSpawn?.(child);
    const outcome = await new Promise<Report | undefined>((resolve, reject) => {
      child.on('message', (message: Report) => (message === 'ready' || 'code' in message) && resolve(message));
      child.once('error', reject);
      child.once('close', () => resolve(undefined));
    });
    if (child.connected) child.disconnect();
    // A process that failed to start holds the lock until it ends.
    if (outcome !== 'ready') await atMost(EXIT_WAIT_MS, exited);
    child.unref();

    if (outcome === 'ready') return true;
    if (child.pid !== this.pid() && this.#isClaimed()) return false;
    if (outcome?.variable) throw new UnsetKey(outcome.problem ?? outcome.message, outcome.variable);
    if (outcome) throw new MurError(outcome.code, outcome.problem ?? outcome.message, outcome.remedy);
    throw new MurError(failsAs, 'The process ended before it was ready.', `Its log is ${this.logPath}.`);
  }
}

/** In a daemon that could not start: tells the command that is waiting for it why. */
export function reportFailure(error: unknown): Promise<void> {
  return report({
    ...failureOf(error),
    ...(error instanceof MurError && partsOf(error)),
    ...(error instanceof UnsetKey && { variable: error.variable }),
  });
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
