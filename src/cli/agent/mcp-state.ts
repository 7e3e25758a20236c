// How an agent's MCP servers are doing, in words.
import type { AgentStatus } from '../../agent/agent.ts';
import { count } from '../../base/format.ts';
import { tell, tellAll } from '../terminal.ts';

export function mcpState(name: string, live: AgentStatus | undefined): string {
  const server = live?.mcp.find((it) => it.name === name);
  if (!server) return 'not started';
  if (server.state === 'failed') {
    return `failed: ${server.fault}${server.tools ? '; the next call starts it again' : ''}`;
  }
  return server.state === 'running' ? `running, with ${count(server.tools, 'tool')}` : server.state;
}

export function tellStartFaults(live: AgentStatus | undefined): void {
  tellAll([...(live?.warnings ?? []), ...(live?.envAddresses ?? [])]);
  for (const { name, fault } of live?.mcp ?? []) if (fault) tell(`Its MCP server "${name}" failed: ${fault}.`, 'red');
}
