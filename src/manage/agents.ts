// Creating and removing agents, and setting their model and prompt.
import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { DENIED_AT_FIRST } from '../access/entitlements.ts';
import { AgentFolder } from '../agent/folder.ts';
import { daemonOf, stopAgent } from '../agent/lifecycle.ts';
import { editProfile, promptPath, readProfile } from '../agent/profile.ts';
import { MurError } from '../base/errors.ts';
import { ensureHome, makePrivateFolder } from '../base/home.ts';
import { replaceFile } from '../base/replace-file.ts';
import { Registry } from '../models/config/registry.ts';

const PROMPT = 'sys_prompt.md';
const REMOVED_PROFILE = 'profile.removed.yaml';

export interface Created {
  /** The agent's own model, or the default. */
  model: string;
  /** The agent has the conversations of a removed agent of its name. */
  hasConversations: boolean;
  /** Where that agent's system prompt is now. */
  oldPrompt?: string;
}

export function createAgent(name: string, modelKey?: string): Created {
  const folder = new AgentFolder(name);
  const registry = new Registry();
  if (modelKey !== undefined) registry.choose(modelKey);
  if (folder.exists) {
    throw new MurError(
      'usage',
      `The agent "${name}" already exists.`,
      `Choose another name, or see: mur agent status ${name}`,
    );
  }
  ensureHome();
  makePrivateFolder(folder.path);
  const oldPrompt = setOldPromptAside(folder);
  const profile = { schema: 1, model_ref: modelKey, entitlements: { filesystem: { read: [], deny: DENIED_AT_FIRST } } };
  writeFileSync(folder.file(PROMPT), '', { flag: 'a', mode: 0o600 });
  replaceFile(folder.profilePath, `# Changes apply after: mur agent restart ${name}\n${stringify(profile)}`);
  const hasConversations = existsSync(folder.file('conversations.db'));
  return { model: modelKey ?? registry.defaultKey, hasConversations, oldPrompt };
}

/** Stops it first. Without `purge` its conversations stay in its folder, which is returned. */
export async function removeAgent(name: string, { purge }: { purge: boolean }): Promise<AgentFolder> {
  const leftOver = new AgentFolder(name);
  const folder = purge && existsSync(leftOver.path) ? leftOver : AgentFolder.existing(name);
  await stopAgent(folder);
  if (purge) {
    (await import('./conversations.ts')).forgetAllText(folder);
    rmSync(folder.path, { recursive: true });
  } else {
    rmSync(folder.file('token'), { force: true });
    renameSync(folder.profilePath, folder.file(REMOVED_PROFILE));
  }
  return folder;
}

export async function setAgentModel(folder: AgentFolder, key: string): Promise<void> {
  new Registry().choose(key);
  await editProfile(folder, (file) => file.set(['model_ref'], key));
}

export function setAgentPrompt(folder: AgentFolder, prompt: string): void {
  replaceFile(promptPath(folder, readProfile(folder).value), `${prompt.trim()}\n`);
}

/** Settings load at start-up, so a change reaches a running agent only when it is restarted. */
export function needsRestart(folder: AgentFolder): boolean {
  return Boolean(daemonOf(folder).pid());
}

function setOldPromptAside(folder: AgentFolder): string | undefined {
  const hasPrompt = statSync(folder.file(PROMPT), { throwIfNoEntry: false })?.size;
  if (!hasPrompt || !existsSync(folder.file(REMOVED_PROFILE))) return undefined;
  const aside = folder.file('sys_prompt.removed.md');
  renameSync(folder.file(PROMPT), aside);
  return aside;
}
