// The tools that an agent offers its model: its own, and those of its MCP servers.
import { needsApproval, policyOf, type ToolRule } from '../access/tool-policy.ts';
import type { AskAgent } from '../tools/ask-agent.ts';
import type { McpServers } from '../tools/mcp/index.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import { toolsFor } from '../tools/table.ts';
import { failure, type Tool } from '../tools/tool.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import type { Profile } from './profile.ts';

export class Toolbox {
  readonly #own: Tool[];
  readonly #servers?: McpServers;
  readonly #rules: readonly ToolRule[];
  readonly #agent: string;

  private constructor(own: Tool[], servers: McpServers | undefined, rules: readonly ToolRule[], agent: string) {
    this.#own = own;
    this.#servers = servers;
    this.#rules = rules;
    this.#agent = agent;
  }

  /** Starts the servers, and does not wait for them. */
  static async open(folder: AgentFolder, profile: Profile, ask: AskAgent, log: Log): Promise<Toolbox> {
    const entries = profile.mcp_servers.filter(({ name }) => !profile.disabled_mcp.includes(name));
    const mcp = entries.length ? await import('../tools/mcp/index.ts') : undefined;
    const servers = mcp && new mcp.McpServers(entries, (name) => folder.mcpFolder(name), log);
    const peers = { self: folder.name, allowed: profile.communication.sends_to, ask };
    const own = await toolsFor('agent', { oversize: profile.vision.oversize, peers });
    return new Toolbox(own, servers, profile.entitlements.tools, folder.name);
  }

  get statuses(): McpStatus[] {
    return this.#servers?.statuses ?? [];
  }

  async tools(): Promise<Tool[]> {
    return [...this.#own, ...((await this.#servers?.tools()) ?? [])].flatMap((tool) => this.#underPolicy(tool));
  }

  async close(): Promise<void> {
    await this.#servers?.stop();
  }

  /** A tool that needs approval stays on offer, so that the model can say why it could not use it. */
  #underPolicy(tool: Tool): Tool[] {
    const policy = policyOf(this.#rules, tool.name);
    if (policy === 'deny') return [];
    return [policy === 'ask' ? { ...tool, run: async () => failure(needsApproval(tool.name, this.#agent)) } : tool];
  }
}
