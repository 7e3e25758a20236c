// An MCP server over an agent's life: started with it, and again after any fault.
import * as z from 'zod';
import { messageOf } from '../../base/errors.ts';
import { unlessAborted } from '../../base/waiting.ts';
import { Connection, type Listed, McpFailure } from './connection.ts';
import { DEFAULT_TIMEOUT_SECS, type McpEntry } from './entry.ts';
import { paramHeaders } from './param-headers.ts';

/** A server that could not start is left alone for this long. */
const REST_MS = 30_000;

export interface McpStatus {
  name: string;
  state: 'starting' | 'running' | 'failed';
  tools: number;
  fault?: string;
}

export class McpServer {
  readonly entry: McpEntry;
  readonly folder: string;
  /** The tools stay listed while the server is down, since a call starts it again. */
  tools: Listed[] = [];
  /** Resolves when the first start and any refresh of the tools are over. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #log: (line: string) => void;
  readonly #startSecs: number;
  readonly #all = new Set<Connection>();
  #connection?: Connection;
  #starting?: Promise<Connection>;
  #failed?: { at: number; cause: string };
  #toolsChanged = false;
  #stopped = false;

  constructor(entry: McpEntry, folder: string, startSecs: number, log: (line: string) => void) {
    this.entry = entry;
    this.folder = folder;
    this.#startSecs = startSecs;
    this.#log = (line) => log(`mcp ${entry.name}: ${line}`);
  }

  get status(): McpStatus {
    const fault = this.#connection?.isOpen ? undefined : (this.#connection?.fault ?? this.#failed?.cause);
    const state = fault ? 'failed' : this.#starting ? 'starting' : 'running';
    return { name: this.entry.name, state, tools: this.tools.length, fault };
  }

  start(): void {
    this.settled = this.#connected().catch(() => {});
  }

  /** Tries again, in the background, a server that has no tools by which a call could start it. */
  revive(): void {
    const rested = this.#failed && performance.now() - this.#failed.at > REST_MS;
    if (rested && !this.tools.length && !this.#connection?.isOpen) this.#connected().catch(() => {});
  }

  /** Lists changed tools only when they are wanted, since a server may announce changes without end. */
  refresh(): Promise<unknown> {
    this.settled = this.settled
      .then(() => (this.#toolsChanged && this.#connection?.isOpen ? this.#list(this.#connection) : undefined))
      .catch((error: unknown) => this.#log(`its tools could not be listed anew: ${messageOf(error)}`));
    return this.settled;
  }

  call(name: string, args: unknown, signal: AbortSignal): Promise<unknown> {
    return this.#request('tools/call', { name, arguments: args }, signal);
  }

  read(uri: string, signal: AbortSignal): Promise<unknown> {
    return this.#request('resources/read', { uri }, signal);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#all].map((connection) => connection.close()));
  }

  async #request(method: string, params: Record<string, unknown>, signal: AbortSignal, again = true): Promise<unknown> {
    const connection = await unlessAborted(this.#connected(), signal);
    const timeoutSecs = this.entry.timeout_secs ?? DEFAULT_TIMEOUT_SECS;
    const tool = this.entry.url && method === 'tools/call' && this.tools.find(({ name }) => name === params.name);
    const headers = tool ? paramHeaders(tool.inputSchema, params.arguments) : undefined;
    try {
      return await connection.request(method, params, z.unknown(), { signal, timeoutSecs, headers });
    } catch (error) {
      if (!(error instanceof McpFailure) || error.kind === 'refused') throw error;
      if (error.kind === 'outdated') {
        if (!again) throw error;
        await this.#list(connection);
        return this.#request(method, params, signal, false);
      }
      this.#noteFailure(error);
      void connection.retire().finally(() => this.#all.delete(connection));
      if (error.kind === 'forgotten' && again) return this.#request(method, params, signal, false);
      throw error;
    }
  }

  async #connected(): Promise<Connection> {
    if (this.#connection?.isOpen) return this.#connection;
    this.#starting ??= this.#open('legacy')
      // A server of 2026 or later may refuse the old handshake. Older ones may hang on the new, so it comes second.
      .catch((error: unknown) =>
        error instanceof McpFailure && ['refused', 'outdated'].includes(error.kind)
          ? this.#open('auto')
          : Promise.reject(error),
      )
      .catch((error: unknown) => Promise.reject(this.#noteFailure(error)))
      .finally(() => {
        this.#starting = undefined;
      });
    return this.#starting;
  }

  async #open(era: 'legacy' | 'auto'): Promise<Connection> {
    if (this.#stopped) throw new McpFailure('the agent is ending', 'broken');
    if (this.#connection?.fault) this.#all.delete(this.#connection);
    this.#connection = undefined;
    const onToolsChanged = (): void => {
      this.#toolsChanged = true;
    };
    const connection = new Connection(this.entry, { folder: this.folder, log: this.#log, onToolsChanged }, era);
    this.#all.add(connection);
    try {
      await connection.open(this.#startSecs);
      await this.#list(connection);
    } catch (error) {
      await connection.close();
      this.#all.delete(connection);
      throw error;
    }
    this.#connection = connection;
    this.#failed = undefined;
    return connection;
  }

  async #list(connection: Connection): Promise<void> {
    this.#toolsChanged = false;
    this.tools = await connection.tools(this.#startSecs);
  }

  #noteFailure(error: unknown): unknown {
    this.#failed = { at: performance.now(), cause: messageOf(error) };
    this.#log(`failed: ${this.#failed.cause}`);
    return error;
  }
}
