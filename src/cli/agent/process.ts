import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { urlOf } from '../../agent/exposure.ts';
import { AgentFolder } from '../../agent/folder.ts';
import { daemonOf, startAgent, stopAgent } from '../../agent/lifecycle.ts';
import { restartAgent } from '../../agent/restart.ts';
import { formatBytes } from '../../base/format.ts';
import { AgentClient } from '../../transport/client/client.ts';
import { noticeText } from '../../turn/report/notice.ts';
import { print, printJson, printTable, setStatus, tell, tellAll } from '../terminal.ts';
import { mcpState, tellStartFaults } from './mcp-state.ts';

export function list(json: boolean): void {
  const agents = AgentFolder.all().map((folder) => {
    const pid = daemonOf(folder).pid();
    return { name: folder.name, status: pid ? 'running' : 'stopped', pid };
  });
  const rows = agents.map(({ name, status, pid }) => [name, status, String(pid ?? '')]);
  if (json) printJson(agents);
  else if (rows.length) printTable([['NAME', 'STATUS', 'PID'], ...rows]);
  else tell('There are no agents yet. Make one with: mur agent create NAME');
}

export async function status(name: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const [{ readProfile }, { Registry }, { addressLine }] = await Promise.all([
    import('../../agent/profile.ts'),
    import('../../models/config/registry.ts'),
    import('../model/address.ts'),
  ]);
  const profile = readProfile(folder);
  const { model_ref, entitlements, mcp_servers, transport, watches } = profile.value;
  const registry = new Registry();
  const key = model_ref ?? registry.defaultKey;
  const entry = registry.entries.get(key);
  const daemon = daemonOf(folder);
  const pid = daemon.pid();
  const live = await new AgentClient(folder).status();
  // A running agent keeps the model and the environment that it started with.
  const address = live ? live.address : entry && addressLine(entry);
  const isBehind = live && live.model !== key;
  printTable([
    ['name', name],
    ['status', pid ? `running as process ${pid}` : 'stopped'],
    [
      'model',
      `${key} (${entry ? `${entry.provider}, ${entry.model}` : 'not in models.yaml'})${model_ref ? '' : ', the default'}`,
    ],
    ...(isBehind ? [['in use', `${live.model}, until: mur agent restart ${name}`]] : []),
    ...(address ? [['address', address]] : []),
    ['may read', entitlements.filesystem.read.join(', ') || 'nothing'],
    ...mcp_servers.map((server) => [`mcp ${server.name}`, mcpState(server.name, live)]),
    ...(watches.length ? (await import('./watch.ts')).statusRows(folder, live && (live.watches ?? [])) : []),
    ['socket', daemon.socketPath],
    ...(transport.http ? [['exposed', urlOf(transport.http)]] : []),
    ['disk use', formatBytes(diskUse(folder.path))],
  ]);
  const others = live ? live.warnings : (await import('../../manage/conversations.ts')).databaseWarnings(folder);
  tellAll([...new Set([...profile.warnings, ...registry.warnings, ...others])]);
  if (entry?.provider === 'embedded') print(`\n${noticeText({ kind: 'small-model-caveat' })}`);
}

export async function start(name: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  print((await startAgent(folder)) ? `${name} is running.` : `${name} was running already.`);
  tellStartFaults(await new AgentClient(folder).status());
}

export async function stop(name: string): Promise<void> {
  print((await stopAgent(AgentFolder.existing(name))) ? `${name} has stopped.` : `${name} was not running.`);
}

export async function restart(name: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  setStatus('Waiting for running turns…');
  await restartAgent(folder).finally(() => setStatus(''));
  print(`${name} is running.`);
  tellStartFaults(await new AgentClient(folder).status());
}

export async function run(name: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await (await import('../../transport/serve.ts')).serve(
    folder,
    async () => (await import('../../watch/index.ts')).startWatches,
  );
  // Idle connections to a model's server would keep the process alive.
  process.exit();
}

/** Links are not followed: one that an MCP server left may lead anywhere, or in a circle. */
function diskUse(folder: string): number {
  const sizeOf = (path: string): number => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return diskUse(path);
    return stats?.isFile() ? stats.size : 0;
  };
  return readdirSync(folder).reduce((total, name) => total + sizeOf(join(folder, name)), 0);
}
