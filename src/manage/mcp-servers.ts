// The MCP servers of an agent.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { AgentFolder } from '../agent/folder.ts';
import { editProfile, readProfile } from '../agent/profile.ts';
import { MurError } from '../base/errors.ts';
import { Registry } from '../models/config/registry.ts';
import { anchoredReference, SECRET_REFERENCE } from '../models/config/secrets.ts';
import { DEFAULT_TIMEOUT_SECS, McpEntry } from '../tools/mcp/entry.ts';
import { checkFields } from './invalid-field.ts';

const KEY = ['mcp_servers'];

export interface AddedServer {
  /** Absent when it was not tried. */
  tools?: string[];
  /** The variables that look like secrets, and are stored as they were given. */
  plainSecrets: string[];
  /** The agent has the built-in model, which calls no tools. */
  hasSmallModel: boolean;
}

/** Replaces a server of the same name. With `probe`, one that does not start is not added. Throws `InvalidField`. */
export async function addMcpServer(
  folder: AgentFolder,
  given: McpEntry,
  { probe }: { probe: boolean },
): Promise<AddedServer> {
  const entry = checkFields(McpEntry, withAbsolutePaths(given));
  const { model_ref } = readProfile(folder).value;
  const tools = probe ? await toolsOf(entry, folder) : undefined;
  await editProfile(folder, (file) => {
    const servers = file.value.mcp_servers;
    const earlier = servers.filter((server) => server.name === entry.name);
    file.append(KEY, servers, entry);
    file.removeItems(KEY, [...servers, entry], earlier);
  });
  const plainSecrets = Object.entries(entry.env ?? {}).flatMap(([name, value]) =>
    /key|token|secret|passw/i.test(name) && !SECRET_REFERENCE.test(value) ? name : [],
  );
  const { entries, defaultKey } = new Registry();
  return { tools, plainSecrets, hasSmallModel: entries.get(model_ref ?? defaultKey)?.provider === 'embedded' };
}

export function removeMcpServer(folder: AgentFolder, id: string): Promise<void> {
  return editProfile(folder, (file) => {
    const servers = file.value.mcp_servers;
    const named = servers.filter((server) => server.name === id);
    if (!named.length) {
      const remedy = `See: mur agent mcp list ${folder.name}`;
      throw new MurError('usage', `${folder.name} has no MCP server "${id}".`, remedy);
    }
    file.removeItems(KEY, servers, named);
  });
}

async function toolsOf(entry: McpEntry, folder: AgentFolder): Promise<string[]> {
  const { McpServer } = await import('../tools/mcp/server.ts');
  // A server's first start may be a download.
  const startSecs = entry.timeout_secs ?? DEFAULT_TIMEOUT_SECS;
  const server = new McpServer(entry, folder.mcpFolder(entry.name), startSecs, () => {});
  server.start();
  await server.settled;
  const { fault } = server.status;
  await server.stop();
  if (!fault) return server.tools.map((tool) => tool.name);
  const remedy = 'Nothing was added. Correct that, or add it untried with --no-probe.';
  throw new MurError('bad-config', `The MCP server "${entry.name}" did not start: ${fault}.`, remedy);
}

/** The server runs in a folder of its own. A bare command is looked up on the PATH, whatever lies here. */
function withAbsolutePaths({ command, args, env, ...rest }: McpEntry): McpEntry {
  return {
    ...rest,
    command: command?.includes('/') ? absoluteIfFile(command) : command,
    args: args?.map(absoluteIfFile),
    env: env && Object.fromEntries(Object.entries(env).map(([name, value]) => [name, anchoredReference(value)])),
  };
}

/** A word, or the value of `--flag=word`, made absolute if there is such a file. */
function absoluteIfFile(word: string): string {
  const [, flag = '', path = word] = /^(--[\w-]+=)(.+)$/s.exec(word) ?? [];
  return path && !path.startsWith('/') && existsSync(path) ? flag + resolve(path) : word;
}
