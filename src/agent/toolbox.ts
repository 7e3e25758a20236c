// The tools that an agent offers its model: its own, and those of its MCP servers.

import { needsApproval, policyOf } from '../access/tool-policy.ts';
import type { AskAgent } from '../tools/ask-agent.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import type { SearchHistory } from '../tools/search-history.ts';
import { toolsFor } from '../tools/table.ts';
import { failure, type Tool } from '../tools/tool.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import type { Profile } from './profile.ts';

export interface Toolbox {
  readonly statuses: McpStatus[];
  /** `searchHistory` is given for the owner's turns alone. */
  tools(searchHistory?: SearchHistory): Promise<Tool[]>;
  close(): Promise<void>;
}

/** Starts the servers, and does not wait for them. */
export async function openToolbox(folder: AgentFolder, profile: Profile, ask: AskAgent, log: Log): Promise<Toolbox> {
  const entries = profile.mcp_servers.filter(({ name }) => !profile.disabled_mcp.includes(name));
  const mcp = entries.length ? await import('../tools/mcp/index.ts') : undefined;
  const servers = mcp && new mcp.McpServers(entries, (name) => folder.mcpFolder(name), log);
  const peers = { self: folder.name, allowed: profile.communication.sends_to, ask };
  const own = await toolsFor('agent', { oversize: profile.vision.oversize, peers });

  // A tool that needs approval stays on offer, so that the model can say why it could not use it.
  const underPolicy = (tool: Tool): Tool[] => {
    const policy = policyOf(profile.entitlements.tools, tool.name);
    if (policy === 'deny') return [];
    return [policy === 'ask' ? { ...tool, run: async () => failure(needsApproval(tool.name, folder.name)) } : tool];
  };
  return {
    get statuses() {
      return servers?.statuses ?? [];
    },
    tools: async (searchHistory) =>
      [...own, ...(await toolsFor('owner', { searchHistory })), ...((await servers?.tools()) ?? [])].flatMap(
        underPolicy,
      ),
    close: async () => servers?.stop(),
  };
}
