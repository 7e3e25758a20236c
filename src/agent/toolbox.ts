// The tools that an agent offers its model: its own, and those of its MCP servers.
import { type AskAgent, askAgentTool } from '../tools/ask-agent.ts';
import { listDirTool } from '../tools/list-dir.ts';
import type { McpServers } from '../tools/mcp/index.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import { readFileTool } from '../tools/read-file.ts';
import type { Tool } from '../tools/tool.ts';
import { viewImageTool } from '../tools/view-image.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import type { Profile } from './profile.ts';

type Policy = Profile['entitlements']['tools'][number];

export class Toolbox {
  readonly #own: Tool[];
  readonly #servers?: McpServers;
  readonly #policies: Policy[];

  private constructor(own: Tool[], servers: McpServers | undefined, policies: Policy[]) {
    this.#own = own;
    this.#servers = servers;
    // The longest pattern that matches decides.
    this.#policies = policies.toSorted((a, b) => b.pattern.replace('*', '').length - a.pattern.replace('*', '').length);
  }

  /** Starts the servers, and does not wait for them. */
  static async open(folder: AgentFolder, profile: Profile, ask: AskAgent, log: Log): Promise<Toolbox> {
    const entries = profile.mcp_servers.filter(({ name }) => !profile.disabled_mcp.includes(name));
    const mcp = entries.length ? await import('../tools/mcp/index.ts') : undefined;
    const servers = mcp && new mcp.McpServers(entries, (name) => folder.mcpFolder(name), log);
    const own = [readFileTool(profile.vision.oversize), viewImageTool, listDirTool];
    const { sends_to } = profile.communication;
    if (sends_to.length) own.push(askAgentTool(folder.name, sends_to, ask));
    return new Toolbox(own, servers, profile.entitlements.tools);
  }

  get statuses(): McpStatus[] {
    return this.#servers?.statuses ?? [];
  }

  async tools(): Promise<Tool[]> {
    return [...this.#own, ...((await this.#servers?.tools()) ?? [])].filter(({ name }) => !this.#isDenied(name));
  }

  async close(): Promise<void> {
    await this.#servers?.stop();
  }

  #isDenied(tool: string): boolean {
    const matches = ({ pattern }: Policy): boolean =>
      pattern.endsWith('*') ? tool.startsWith(pattern.slice(0, -1)) : tool === pattern;
    return this.#policies.find(matches)?.policy === 'deny';
  }
}
