import { AgentFolder } from '../../agent/folder.ts';
import { readProfile } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { count, shellWord } from '../../base/format.ts';
import { InvalidField } from '../../manage/invalid-field.ts';
import { addMcpServer, removeMcpServer } from '../../manage/mcp-servers.ts';
import type { McpEntry } from '../../tools/mcp/entry.ts';
import { AgentClient } from '../../transport/client/client.ts';
import { noticeText } from '../../turn/report/notice.ts';
import { print, printTable, setStatus, tell } from '../terminal.ts';
import { printChange } from './change.ts';
import { mcpState } from './mcp-state.ts';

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
  return save(name, { name: id, command, args: arg, env: env && Object.fromEntries(env.map(variableOf)) }, options);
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
  await removeMcpServer(folder, id);
  printChange(folder, `Removed ${id} from ${name}.`);
}

async function save(name: string, entry: McpEntry, { timeout, probe }: Common): Promise<void> {
  const folder = AgentFolder.existing(name);
  if (probe) setStatus(`Trying ${entry.name}…`);
  const added = await addMcpServer(folder, { ...entry, timeout_secs: timeout }, { probe }).catch((error: unknown) => {
    throw error instanceof InvalidField ? error.labelled(FLAGS[error.field] ?? 'The server') : error;
  });
  setStatus('');
  for (const variable of added.plainSecrets) {
    tell(`${variable} is stored in profile.yaml as it is. To keep it out, give ${variable}=env:VARIABLE.`);
  }
  if (added.tools) print([`${entry.name} has ${count(added.tools.length, 'tool')}:`, ...added.tools].join('\n  '));
  printChange(folder, `Added ${entry.name} to ${name}.`);
  if (!entry.url) tell("It runs with your own rights, outside the agent's entitlements.", 'dim');
  if (added.hasSmallModel) tell(noticeText({ kind: 'small-model-caveat' }));
}

function variableOf(setting: string): [string, string] {
  const [, name, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(setting) ?? [];
  if (!name) {
    throw new MurError('usage', '--env takes NAME=VALUE.', 'For a secret, give NAME=env:VARIABLE or NAME=file:PATH.');
  }
  return [name, value];
}
