import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { AgentFolder } from '../../agent/folder.ts';
import { editProfile, readProfile } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { count, shellWord } from '../../base/format.ts';
import { plainIssue } from '../../base/yaml.ts';
import { Registry } from '../../models/config/registry.ts';
import { anchoredReference, SECRET_REFERENCE } from '../../models/config/secrets.ts';
import { DEFAULT_TIMEOUT_SECS, McpEntry } from '../../tools/mcp/entry.ts';
import { AgentClient } from '../../transport/client/client.ts';
import { noticeText } from '../../turn/report/notice.ts';
import { print, printTable, setStatus, tell } from '../terminal.ts';
import { mcpState } from './mcp-state.ts';
import { printChange } from './setup.ts';

const KEY = ['mcp_servers'];
const FLAGS: Record<string, string> = { name: 'The id', url: 'The URL', bearer: '--bearer-env' };

interface Common {
  timeout?: number;
  probe: boolean;
}

export function add(
  name: string,
  id: string,
  options: Common & { command: string; arg?: string[]; env?: string[] },
): Promise<void> {
  const { command, arg, env } = options;
  // The server runs in a folder of its own. A bare command is looked up on the PATH, whatever lies here.
  const given = {
    command: command.includes('/') ? anchored(command) : command,
    args: arg?.map(anchored),
    env: env && Object.fromEntries(env.map(variableOf)),
  };
  return save(name, { name: id, ...given }, options);
}

export function addRemote(
  name: string,
  id: string,
  url: string,
  options: Common & { bearerEnv?: string },
): Promise<void> {
  return save(name, { name: id, url, bearer: options.bearerEnv && `env:${options.bearerEnv}` }, options);
}

export async function list(name: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const live = await new AgentClient(folder).status();
  const rows = readProfile(folder).value.mcp_servers.map(({ name: id, url, command = '', args = [] }) => [
    id,
    // The rest of a URL may hold a key.
    url ? new URL(url).origin + new URL(url).pathname : [command, ...args].map(shellWord).join(' '),
    mcpState(id, live),
  ]);
  if (rows.length) printTable([['ID', 'SERVER', 'STATE'], ...rows]);
  else tell(`${name} has no MCP servers. Add one with: mur agent mcp add ${name} ID --command C`);
}

export async function remove(name: string, id: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await editProfile(folder, (file) => {
    const servers = file.value.mcp_servers;
    const doomed = servers.filter((server) => server.name === id);
    if (!doomed.length) {
      throw new MurError('usage', `${name} has no MCP server "${id}".`, `See: mur agent mcp list ${name}`);
    }
    file.removeItems(KEY, servers, doomed);
  });
  printChange(folder, `Removed ${id} from ${name}.`);
}

async function save(name: string, given: object, { timeout, probe }: Common): Promise<void> {
  const folder = AgentFolder.existing(name);
  const checked = McpEntry.safeParse({ ...given, timeout_secs: timeout }, { error: plainIssue });
  if (!checked.success) {
    const [issue] = checked.error.issues;
    throw new MurError('usage', `${FLAGS[String(issue?.path[0])] ?? 'The server'} ${issue?.message}.`);
  }
  const entry = checked.data;
  const { model_ref } = readProfile(folder).value;
  const tools = probe ? await toolsOf(entry, folder) : undefined;
  await editProfile(folder, (file) => {
    const servers = file.value.mcp_servers;
    const earlier = servers.filter((server) => server.name === entry.name);
    file.append(KEY, servers, entry);
    file.removeItems(KEY, [...servers, entry], earlier);
  });
  if (tools) print([`${entry.name} has ${count(tools.length, 'tool')}:`, ...tools].join('\n  '));
  printChange(folder, `Added ${entry.name} to ${name}.`);
  if (!entry.url) tell("It runs with your own rights, outside the agent's entitlements.", 'dim');
  const registry = new Registry();
  if (registry.entries.get(model_ref ?? registry.defaultKey)?.provider === 'embedded')
    tell(noticeText({ kind: 'small-model' }));
}

async function toolsOf(entry: McpEntry, folder: AgentFolder): Promise<string[]> {
  const { McpServer } = await import('../../tools/mcp/server.ts');
  // Its first start may be a download.
  const server = new McpServer(
    entry,
    folder.mcpFolder(entry.name),
    entry.timeout_secs ?? DEFAULT_TIMEOUT_SECS,
    () => {},
  );
  setStatus(`Trying ${entry.name}…`);
  server.start();
  await server.settled;
  const { fault } = server.status;
  await server.stop();
  setStatus('');
  if (!fault) return server.tools.map((tool) => tool.name);
  const remedy = 'Nothing was added. Correct that, or add it untried with --no-probe.';
  throw new MurError('bad-config', `The MCP server "${entry.name}" did not start: ${fault}.`, remedy);
}

/** A word, or the value of `--flag=word`, made absolute if there is such a file. */
function anchored(word: string): string {
  const [, flag = '', path = word] = /^(--[\w-]+=)(.+)$/s.exec(word) ?? [];
  return path && !path.startsWith('/') && existsSync(path) ? flag + resolve(path) : word;
}

function variableOf(setting: string): [string, string] {
  const [, name, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(setting) ?? [];
  if (!name) {
    throw new MurError('usage', '--env takes NAME=VALUE.', 'For a secret, give NAME=env:VARIABLE or NAME=file:PATH.');
  }
  if (/key|token|secret|passw/i.test(name) && !SECRET_REFERENCE.test(value)) {
    tell(`${name} is stored in profile.yaml as it is. To keep it out, give ${name}=env:VARIABLE.`);
  }
  return [name, anchoredReference(value)];
}
