// One session with an MCP server. It reads answers loosely, since the SDK drops a whole one for one bad item.
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import { messageOf, systemCode } from '../../base/errors.ts';
import { expandTilde, makePrivateFolder } from '../../base/home.ts';
import { packageVersion } from '../../base/install.ts';
import { quoted } from '../../base/text.ts';
import { resolveSecret, SECRET_REFERENCE } from '../../models/config/secrets.ts';
import { ChildTransport } from './child.ts';
import type { McpEntry } from './entry.ts';
import { whyMarksInvalid } from './param-headers.ts';
import { RemoteTransport } from './remote.ts';

/** The protocol's error for headers that do not match the request's body. */
const HEADER_MISMATCH = -32020;
const MAX_PAGES = 100;
/** Enough for the cause of a crash, and the stack trace after it. */
const STDERR_KEPT = 4000;

const Listed = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: z.unknown().optional(),
});
export type Listed = z.infer<typeof Listed>;
const Page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface Surroundings {
  folder: string;
  log(line: string): void;
  onToolsChanged(): void;
}

/** A request that got no result. Its message is the cause, fit to be shown. */
export class McpFailure extends Error {
  /**
   * `refused`: the server is well, and said no. `forgotten`: it has lost the session, and did nothing.
   * `outdated`: the tool wants other headers than when it was listed, and did nothing.
   */
  readonly kind: 'refused' | 'forgotten' | 'outdated' | 'broken';

  constructor(cause: string, kind: McpFailure['kind']) {
    super(cause);
    this.kind = kind;
  }
}

export class Connection {
  readonly #entry: McpEntry;
  readonly #around: Surroundings;
  readonly #client: Client;
  readonly #secrets: string[] = [];
  readonly #pending = new Set<Promise<unknown>>();
  #transport?: Transport & { fault?: string };
  #stderr = '';
  #closed = false;

  /** With the `era` `auto`, the server is first asked whether it speaks a protocol revision of 2026 or later. */
  constructor(entry: McpEntry, around: Surroundings, era: 'legacy' | 'auto') {
    this.#entry = entry;
    this.#around = around;
    const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged: around.onToolsChanged } };
    this.#client = new Client(
      { name: 'mur', version: packageVersion() },
      { listChanged, versionNegotiation: { mode: era }, logger: {} },
    );
    this.#client.onclose = () => {
      this.#closed = true;
    };
  }

  /** Why it has ended by itself. */
  get fault(): string | undefined {
    return this.#transport?.fault && this.#withStderr(this.#transport.fault);
  }

  get isOpen(): boolean {
    return !this.#closed && !this.fault;
  }

  async open(timeoutSecs: number): Promise<void> {
    try {
      this.#transport = await this.#transportOf(this.#entry);
      if (this.#closed) throw new Error('the agent is ending');
      await this.#client.connect(this.#transport, { timeout: timeoutSecs * 1000 });
    } catch (error) {
      await this.close();
      throw this.#failure(error, timeoutSecs);
    }
  }

  async tools(timeoutSecs: number): Promise<Listed[]> {
    const tools: Listed[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MAX_PAGES && this.#client.getServerCapabilities()?.tools; pages++) {
      const page = await this.request('tools/list', { cursor }, Page, { timeoutSecs });
      tools.push(...page.tools.flatMap((tool) => Listed.safeParse(tool).data ?? []));
      // An empty cursor is one too.
      if (typeof page.nextCursor !== 'string' || page.nextCursor === cursor) break;
      cursor = page.nextCursor;
    }
    return tools.filter((tool) => this.#isCallable(tool));
  }

  /** Throws `McpFailure`. */
  async request<Result>(
    method: string,
    params: Record<string, unknown>,
    shape: z.ZodType<Result>,
    { signal, timeoutSecs, headers }: { signal?: AbortSignal; timeoutSecs: number; headers?: Record<string, string> },
  ): Promise<Result> {
    const answer = this.#client.request({ method, params }, shape, { signal, headers, timeout: timeoutSecs * 1000 });
    this.#pending.add(answer);
    try {
      return await answer;
    } catch (error) {
      throw signal?.aborted ? new McpFailure('the turn ended', 'refused') : this.#failure(error, timeoutSecs);
    } finally {
      this.#pending.delete(answer);
    }
  }

  /** Lets the calls of other turns end first. */
  async retire(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#pending);
    await this.close();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#transport?.close();
  }

  #isCallable({ name, inputSchema }: Listed): boolean {
    const fault = this.#entry.url && this.#client.getProtocolEra() === 'modern' && whyMarksInvalid(inputSchema);
    if (fault) this.#around.log(quoted(`the tool ${name} is left out: ${fault}`, this.#secrets));
    return !fault;
  }

  async #transportOf({ url, bearer, command = '', args = [], env = {} }: McpEntry): Promise<Transport> {
    if (url) return new RemoteTransport(url, bearer && (await this.#secret(bearer)));
    const variables: Record<string, string> = {};
    for (const [name, value] of Object.entries(env)) {
      variables[name] = SECRET_REFERENCE.test(value) ? await this.#secret(value) : value;
    }
    makePrivateFolder(this.#around.folder);
    return new ChildTransport({
      command: expandTilde(command),
      args: args.map(expandTilde),
      env: variables,
      cwd: this.#around.folder,
      onStderr: (text) => {
        this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
        this.#around.log(quoted(text, this.#secrets));
      },
    });
  }

  async #secret(reference: string): Promise<string> {
    const secret = await resolveSecret(reference, 'it', 'its entry in profile.yaml');
    this.#secrets.push(secret);
    return secret;
  }

  #failure(error: unknown, timeoutSecs: number): McpFailure {
    if (this.fault) return new McpFailure(this.fault, 'broken');
    const words = quoted(messageOf(error), this.#secrets).replace(/\.$/, '');
    if (error instanceof ProtocolError)
      return new McpFailure(words, error.code === HEADER_MISMATCH ? 'outdated' : 'refused');
    if (error instanceof SdkHttpError) {
      // The protocol says 404 for a lost session, but the SDK's examples, and the servers made from them, say 400.
      const forgotten = error.status === 404 || (error.status === 400 && this.#transport?.sessionId);
      const kind = forgotten ? 'forgotten' : error.status === 400 ? 'refused' : 'broken';
      return new McpFailure(`it answered ${error.status}: ${words}`, kind);
    }
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return new McpFailure(this.#withStderr(`it timed out after ${timeoutSecs} s`), 'broken');
    }
    const network = error instanceof Error && systemCode(error.cause);
    return new McpFailure(network ? `it cannot be reached (${network})` : words, 'broken');
  }

  #withStderr(fault: string): string {
    const lines = this.#stderr.trim().split('\n');
    const telling = lines.find((line) => /^\s*\w*error\b/i.test(line)) ?? lines.at(-1);
    return telling ? `${fault}, and said: ${quoted(telling, this.#secrets).replace(/\.$/, '')}` : fault;
  }
}
