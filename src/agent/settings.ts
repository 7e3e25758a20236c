// All that an agent reads at start-up. Before the next, only granted paths and a failing model's entry are read again.

import { Entitlements } from '../access/entitlements.ts';
import { whyNoFiles } from '../access/tool-policy.ts';
import { Registry } from '../models/config/registry.ts';
import { Model } from '../models/model.ts';
import type { AgentFolder } from './folder.ts';
import { type Profile, readProfile, readPrompt, refuseRiskySlips } from './profile.ts';

export interface Settings {
  profile: Profile;
  model: Model;
  entitlements: Entitlements;
  system: { own: string; guidance: string };
  /** The guidance for a turn that has no tools and no files. It names no grant. */
  unaided: string;
  /** The unknown keys of the files that were read, a line each. */
  warnings: string[];
}

export async function loadSettings(folder: AgentFolder): Promise<Settings> {
  const file = readProfile(folder);
  refuseRiskySlips(file);
  const profile = file.value;
  const { name } = folder;

  const registry = new Registry();
  if (profile.model_ref && !registry.entries.has(profile.model_ref)) {
    throw file.mistake(
      ['model_ref'],
      `there is no model "${profile.model_ref}"`,
      `Pick one with: mur agent set-model ${name} KEY`,
    );
  }
  const model = await new Model(registry.choose(profile.model_ref)).unlock();

  const entitlements = await entitlementsOf(folder, profile, file);
  const system = { own: readPrompt(folder, profile), guidance: guidance(name, entitlements) };
  return {
    profile,
    model,
    entitlements,
    system,
    unaided: guidance(name),
    warnings: [...file.warnings, ...registry.warnings],
  };
}

/** The same settings, with the paths that the profile grants and denies by now. */
export async function withCurrentPaths(settings: Settings, folder: AgentFolder): Promise<Settings> {
  const file = readProfile(folder);
  refuseRiskySlips(file);
  const entitlements = await entitlementsOf(folder, settings.profile, file);
  return { ...settings, entitlements, system: { ...settings.system, guidance: guidance(folder.name, entitlements) } };
}

/** The paths come from `file`, and all else from the profile that the agent runs with. */
async function entitlementsOf(
  folder: AgentFolder,
  profile: Profile,
  file: ReturnType<typeof readProfile>,
): Promise<Entitlements> {
  const mcpFolders = profile.mcp_servers.map((server) => folder.mcpFolder(server.name));
  const rules = { ...file.value.entitlements.filesystem, closed: whyNoFiles(profile.entitlements.tools, folder.name) };
  const entitlements = await Entitlements.load(folder.name, rules, mcpFolders);
  for (const [i, grant] of entitlements.grants.entries()) {
    const objection = entitlements.whyNotGrantable(grant);
    if (objection) throw file.mistake(['entitlements', 'filesystem', 'read', i], 'this cannot be granted', objection);
  }
  return entitlements;
}

function guidance(name: string, entitlements?: Entitlements): string {
  const grants = entitlements?.grants.join(', ');
  return [
    `You are ${name}, an agent that can see pictures.`,
    'Say what a picture shows only when you have it before you; its file name is no evidence.',
    'When a picture was not shown to you, tell the user so, with the cause and the remedy that you were given.',
    ...(entitlements ? [grants ? `You may read: ${grants}` : 'You may not read any folder yet.'] : []),
  ].join(' ');
}
