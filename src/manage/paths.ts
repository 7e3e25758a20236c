// What an agent may read.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Entitlements, realOf } from '../access/entitlements.ts';
import type { AgentFolder } from '../agent/folder.ts';
import { editProfile, type Profile, readProfile } from '../agent/profile.ts';
import { MurError } from '../base/errors.ts';
import { ensureHome, expandTilde } from '../base/home.ts';

export type PathList = 'read' | 'deny';

const keyOf = (list: PathList): string[] => ['entitlements', 'filesystem', list];

/** `denials` are the deny rules that cover the path, and so win over the grant. */
export async function allowRead(folder: AgentFolder, written: string): Promise<{ path: string; denials: string[] }> {
  ensureHome();
  // The real path is stored, so that a link that is pointed elsewhere later grants nothing new.
  const path = await realOf(absolute(written));
  const { read, deny } = listsOf(folder);
  const entitlements = await Entitlements.load(folder.name, { read, deny });
  const objection = entitlements.whyNotGrantable(path);
  if (objection) throw new MurError('usage', objection);
  if (!existsSync(path)) {
    throw new MurError('usage', `There is no ${path}.`, 'Check the path, or make the folder first.');
  }
  await add(folder, 'read', path);
  return { path, denials: entitlements.denialsOver(path) };
}

/** A path that does not exist may be a slip or a pattern, which leaves open what the user believes closed. */
export async function denyPath(folder: AgentFolder, written: string): Promise<{ path: string; exists: boolean }> {
  const path = absolute(written);
  await add(folder, 'deny', path);
  return { path, exists: existsSync(path) };
}

export async function removePath(folder: AgentFolder, list: PathList, written: string): Promise<{ path: string }> {
  const path = await realOf(absolute(written));
  const rules = listsOf(folder)[list];
  const reals = await Promise.all(rules.map(realOf));
  const matching = rules.filter((_, i) => reals[i] === path);
  if (!matching.length) {
    throw new MurError(
      'usage',
      `${path} is not on ${folder.name}'s ${list} list.`,
      `See the lists with: mur agent perm show ${folder.name}`,
    );
  }
  await editProfile(folder, (file) =>
    file.removeItems(keyOf(list), file.value.entitlements.filesystem[list], matching),
  );
  return { path };
}

function listsOf(folder: AgentFolder): Profile['entitlements']['filesystem'] {
  return readProfile(folder).value.entitlements.filesystem;
}

function add(folder: AgentFolder, list: PathList, path: string): Promise<void> {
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
