import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Entitlements, type Rules, realOf } from '../../access/entitlements.ts';
import { AgentFolder } from '../../agent/folder.ts';
import { editProfile, readProfile } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { shellWord } from '../../base/format.ts';
import { ensureHome, expandTilde } from '../../base/home.ts';
import { printTable, tell } from '../terminal.ts';
import { printChange } from './setup.ts';

const keyOf = (list: keyof Rules): string[] => ['entitlements', 'filesystem', list];
const rulesOf = (folder: AgentFolder): Rules => readProfile(folder).value.entitlements.filesystem;

export async function allowRead(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  ensureHome();
  // The real path is stored, so that a link that is pointed elsewhere later grants nothing new.
  const path = await realOf(absolute(written));
  const entitlements = await Entitlements.load(name, rulesOf(folder));
  const objection = entitlements.whyNotGrantable(path);
  if (objection) throw new MurError('usage', objection);
  if (!existsSync(path)) {
    throw new MurError('usage', `There is no ${path}.`, 'Check the path, or make the folder first.');
  }

  await add(folder, 'read', path);
  printChange(folder, `${name} may read ${path}.`);
  const denial = entitlements.denialOver(path);
  if (denial) {
    tell(
      `But ${denial} is denied, and that wins. To lift it: mur agent perm remove-path ${name} deny ${shellWord(denial)}`,
    );
  }
}

export async function denyPath(name: string, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const path = absolute(written);
  await add(folder, 'deny', path);
  printChange(folder, `${name} may not read ${path}.`);
  // A slip or a pattern would otherwise leave open what the user believes closed.
  if (!existsSync(path)) tell(`But there is no ${path} now. Check the path; patterns such as *.png are not expanded.`);
}

export async function removePath(name: string, list: keyof Rules, written: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  const path = await realOf(absolute(written));
  const rules = rulesOf(folder)[list];
  const reals = await Promise.all(rules.map(realOf));
  const doomed = rules.filter((_, i) => reals[i] === path);
  if (!doomed.length) {
    throw new MurError(
      'usage',
      `${path} is not on ${name}'s ${list} list.`,
      `See the lists with: mur agent perm show ${name}`,
    );
  }
  await editProfile(folder, (file) => file.removeItems(keyOf(list), file.value.entitlements.filesystem[list], doomed));
  printChange(folder, `${path} is off ${name}'s ${list} list.`);
}

export function show(name: string): void {
  const { entitlements, communication } = readProfile(AgentFolder.existing(name)).value;
  const { read, deny } = entitlements.filesystem;
  const { allow_hosts, deny_hosts } = entitlements.network.outbound;
  const lists = {
    read: read.length ? read : ['(nothing)'],
    deny,
    host: allow_hosts,
    'deny-host': deny_hosts,
    send: communication.sends_to,
  };
  printTable(Object.entries(lists).flatMap(([list, items]) => items.map((item) => [list, item])));
}

function add(folder: AgentFolder, list: keyof Rules, path: string): Promise<void> {
  return editProfile(folder, (file) => {
    const current = file.value.entitlements.filesystem[list];
    if (!current.map(expandTilde).includes(path)) file.append(keyOf(list), current, path);
  });
}

function absolute(written: string): string {
  // An unset shell variable would otherwise stand for the current folder.
  if (!written) throw new MurError('usage', 'The path is empty.', 'Name a folder or a file.');
  return resolve(expandTilde(written));
}
