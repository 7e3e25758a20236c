// An agent's MCP servers together. Only an agent that has some loads this, and with it the SDK.
import type { Tool } from '../tool.ts';
import type { Listed } from './connection.ts';
import type { McpEntry } from './entry.ts';
import { McpServer, type McpStatus } from './server.ts';
import { mcpTool } from './tool.ts';

/** A turn waits no longer for a server's start. */
const START_SECS = 30;

export class McpServers {
  readonly #servers: McpServer[];
  readonly #fitted = new WeakMap<Listed, Tool>();

  constructor(entries: McpEntry[], folderOf: (name: string) => string, log: (line: string) => void) {
    this.#servers = entries.map(
      (entry) => new McpServer(entry, folderOf(entry.name), entry.timeout_secs ?? START_SECS, log),
    );
    for (const server of this.#servers) server.start();
  }

  get statuses(): McpStatus[] {
    return this.#servers.map(({ status }) => status);
  }

  /** The current tools of all servers. */
  async tools(): Promise<Tool[]> {
    for (const server of this.#servers) server.revive();
    await Promise.all(this.#servers.map((server) => server.refresh()));
    const tools = this.#servers.flatMap((server) => server.tools.map((listed) => this.#toolOf(server, listed)));
    // A provider refuses two of one name.
    return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
  }

  async stop(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.stop()));
  }

  #toolOf(server: McpServer, listed: Listed): Tool {
    const tool = this.#fitted.get(listed) ?? mcpTool(server, listed);
    this.#fitted.set(listed, tool);
    return tool;
  }
}
