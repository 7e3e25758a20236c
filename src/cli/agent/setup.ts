import { urlOf } from '../../agent/exposure.ts';
import { AgentFolder } from '../../agent/folder.ts';
import { readProfile, readPrompt } from '../../agent/profile.ts';
import { MurError } from '../../base/errors.ts';
import { shellWord } from '../../base/format.ts';
import { readTextFile } from '../../base/text.ts';
import { createAgent, removeAgent, setAgentModel, setAgentPrompt } from '../../manage/agents.ts';
import { cardOf } from '../../transport/a2a/card.ts';
import { readStdinText } from '../stdin.ts';
import { print, tell } from '../terminal.ts';
import { printChange } from './change.ts';

export function create(name: string, modelKey: string | undefined): void {
  const { model, hasConversations, oldPrompt } = createAgent(name, modelKey);
  print(`Created ${name}, with the ${modelKey ? 'model' : 'default model,'} ${model}. It may read nothing yet.`);
  if (hasConversations) tell(`It has the conversations of the ${name} that was removed: mur agent history ${name}`);
  if (oldPrompt) {
    tell(`It has no system prompt. For the old one: mur agent prompt set ${name} --file ${shellWord(oldPrompt)}`);
  }
  tell(`To let it read a folder: mur agent perm allow-read ${name} FOLDER`, 'dim');
  tell(`To talk to it: mur chat ${name}`, 'dim');
}

export async function remove(name: string, purge: boolean): Promise<void> {
  const folder = await removeAgent(name, { purge });
  if (purge) return print(`Removed ${name}, with its conversations and pictures.`);
  print(`Removed ${name}. Its conversations stay in ${folder.path}, for a new agent of that name.`);
  tell(`To delete them: mur agent remove ${name} --purge`, 'dim');
}

export async function setModel(name: string, key: string): Promise<void> {
  const folder = AgentFolder.existing(name);
  await setAgentModel(folder, key);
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
  setAgentPrompt(folder, prompt);
  printChange(folder, `${name} has a new system prompt.`);
}
