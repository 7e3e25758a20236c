import { existsSync, renameSync, rmSync } from 'node:fs';
import { urlOf } from '../../agent/exposure.ts';
import { AgentFolder } from '../../agent/folder.ts';
import { daemonOf, stopAgent } from '../../agent/lifecycle.ts';
import { createProfile, editProfile, promptPath, readProfile, readPrompt } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { shellWord } from '../../base/format.ts';
import { homePath } from '../../base/home.ts';
import { replaceFile } from '../../base/replace-file.ts';
import { readTextFile } from '../../base/text.ts';
import { Registry } from '../../models/config/registry.ts';
import { cardOf } from '../../transport/a2a/card.ts';
import { readStdinText } from '../stdin.ts';
import { print, tell } from '../terminal.ts';

export function create(name: string, modelKey: string | undefined): void {
  const folder = new AgentFolder(name);
  const registry = new Registry();
  if (modelKey !== undefined) registry.choose(modelKey);
  createProfile(folder, modelKey);
  print(
    `Created ${name}, with the ${modelKey ? 'model' : 'default model,'} ${modelKey ?? registry.defaultKey}. It may read nothing yet.`,
  );
  tell(`To let it read a folder: mur agent perm allow-read ${name} ${shellWord(homePath('artifacts'))}`, 'dim');
  tell(`To talk to it: mur agent cli ${name}`, 'dim');
}

export async function remove(name: string, purge: boolean): Promise<void> {
  const leftOver = new AgentFolder(name);
  const folder = purge && existsSync(leftOver.path) ? leftOver : AgentFolder.existing(name);
  await stopAgent(folder);
  if (purge) {
    rmSync(folder.path, { recursive: true });
    print(`Removed ${name}, with its conversations and pictures.`);
    return;
  }
  rmSync(folder.file('token'), { force: true });
  renameSync(folder.profilePath, folder.file('profile.removed.yaml'));
  print(`Removed ${name}. Its conversations stay in ${folder.path}, for a new agent of that name.`);
  tell(`To delete them: mur agent remove ${name} --purge`, 'dim');
}

export async function setModel(name: string, key: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  new Registry().choose(key);
  await editProfile(folder, (file) => file.set(['model_ref'], key));
  printChange(folder, `${name} now has the model ${key}.`);
}

export function card(name: string): void {
  const { http } = readProfile(AgentFolder.existing(name)).value.transport;
  print(JSON.stringify(cardOf(name, { url: http && urlOf(http) }), null, 2));
}

export function showPrompt(name: string): void {
  const folder = AgentFolder.existing(name);
  const prompt = readPrompt(folder, readProfile(folder).value);
  if (prompt) print(prompt);
  else tell(`${name} has no system prompt of its own. Give it one with: mur agent prompt set ${name} TEXT`);
}

export async function setPrompt(name: string, text: string | undefined, file: string | undefined): Promise<void> {
  const folder = AgentFolder.existing(name);
  if ((text === undefined) === (file === undefined)) {
    throw new MurError('usage', 'Give the prompt once: as text, as - for stdin, or with --file.');
  }
  const prompt = file === undefined ? (text === '-' ? await readStdinText() : text) : readTextFile(file);
  if (prompt === undefined) throw new MurError('usage', `There is no file ${file}.`, 'Check the path.');
  replaceFile(promptPath(folder, readProfile(folder).value), `${prompt.trim()}\n`);
  printChange(folder, `${name} has a new system prompt.`);
}

/** Settings load at start-up, so a change to a running agent says how to make it count. */
export function printChange(folder: AgentFolder, change: string): void {
  print(daemonOf(folder).pid() ? `${change} That takes effect after: mur agent restart ${folder.name}` : change);
}
