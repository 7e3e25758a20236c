import { AgentFolder } from '../../agent/folder.ts';
import { readProfile } from '../../agent/profile.ts';
import { shellWord } from '../../base/format.ts';
import * as network from '../../manage/network.ts';
import * as paths from '../../manage/paths.ts';
import { printTable, tell, tellAll } from '../terminal.ts';
import { printChange } from './change.ts';

export async function allowRead(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const { path, denials } = await paths.allowRead(folder, written);
  printChange(folder, `${name} may read ${path}.`);
  for (const denial of denials) tellDenied(denial, `remove-path ${name} deny`);
}

export async function denyPath(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const { path, exists } = await paths.denyPath(folder, written);
  printChange(folder, `${name} may not read ${path}.`);
  if (!exists) tell(`But there is no ${path} now. Check the path; patterns such as *.png are not expanded.`);
}

export async function removePath(name: string, list: paths.PathList, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const { path } = await paths.removePath(folder, list, written);
  printChange(folder, `${path} is off ${name}'s ${list} list.`);
}

export async function allowHost(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const { host, denial } = await network.allowHost(folder, written);
  printChange(folder, `${name} may fetch pictures from ${host}.`);
  if (denial) tellDenied(denial, `allow-host ${name}`);
}

export async function denyHost(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const { host } = await network.denyHost(folder, written);
  printChange(folder, `${name} may not fetch from ${host}.`);
}

export async function allowSend(name: string, other: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await network.allowSend(folder, other);
  printChange(folder, `${name} may ask ${other}, and so learn what ${other} may read.`);
}

export async function denySend(name: string, other: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await network.denySend(folder, other);
  printChange(folder, `${name} may not ask ${other}.`);
}

export function show(name: string): void {
  const { value, warnings } = readProfile(AgentFolder.existing(name));
  const { filesystem, network, tools } = value.entitlements;
  const lists = {
    read: filesystem.read.length ? filesystem.read : ['(nothing)'],
    deny: filesystem.deny,
    host: network.outbound.allow_hosts,
    'deny-host': network.outbound.deny_hosts,
    send: value.communication.sends_to,
    tool: tools.map(({ pattern, policy }) => `${pattern}: ${policy === 'ask' ? 'ask, so refused' : policy}`),
  };
  printTable(Object.entries(lists).flatMap(([list, items]) => items.map((item) => [list, item])));
  tellAll(warnings);
}

function tellDenied(denial: string, command: string): void {
  tell(`But ${denial} is denied, and that wins. To lift it: mur agent perm ${command} ${shellWord(denial)}`);
}
