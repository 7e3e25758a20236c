// An MCP server as a child process. The SDK's own transport ends only the process that it started, which leaves
// the real server behind `npx` running, and it ends nothing after `kill -9`.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { afterExit, signalGroup } from '../../base/after-exit.ts';
import { systemCode } from '../../base/errors.ts';
import { atMost } from '../../base/waiting.ts';
import { MAX_MESSAGE_BYTES } from '../../image/limits.ts';
import { OVERFLOWED } from './overflow.ts';

const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR)$/;
const END_GROUP = 'kill -TERM -"$1"; command -p sleep 2; kill -KILL -"$1"';
const GRACE_MS = { afterInput: 500, afterSignal: 1500 };

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  onStderr(text: string): void;
}

export class ChildTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** Why it ended, when that was not our wish. */
  fault?: string;
  readonly #launch: Launch;
  readonly #input = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  #child?: ChildProcessWithoutNullStreams;
  #end = async (): Promise<void> => {};
  #closing?: Promise<void>;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd, onStderr } = this.#launch;
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    const child = spawn(command, args, { cwd, env: { ...Object.fromEntries(inherited), ...env }, detached: true });
    await once(child, 'spawn').catch((error: unknown) => {
      const code = systemCode(error);
      throw new Error(code === 'ENOENT' ? `there is no command ${command}` : `${command} cannot be run (${code})`);
    });
    this.#child = child;
    const callOffCleanup = afterExit(END_GROUP, String(child.pid));
    const exited = once(child, 'exit').then(([code, signal]) =>
      this.#fail(`it ended with ${signal ?? `exit code ${code}`}`),
    );
    const drained = once(child, 'close');
    this.#end = async () => {
      child.stdin.end();
      await atMost(GRACE_MS.afterInput, exited);
      signalGroup(child, 'SIGTERM');
      // The end of its stderr may say why it ended.
      await atMost(GRACE_MS.afterSignal, drained);
      signalGroup(child, 'SIGKILL');
      callOffCleanup();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    };
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', onStderr);
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#end().finally(() => this.onclose?.());
    return this.#closing;
  }

  #receive(chunk: Buffer): void {
    try {
      if (this.fault !== OVERFLOWED) this.#input.append(chunk);
    } catch {
      this.#fail(OVERFLOWED);
    }
    for (;;) {
      try {
        const message = this.#input.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Many servers log lines of JSON among their messages.
      }
    }
  }

  #fail(fault: string): void {
    if (!this.#closing) this.fault = fault;
    void this.close();
  }
}
