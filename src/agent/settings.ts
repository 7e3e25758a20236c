// All that an agent reads at start-up. Nothing of it changes until the next.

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

  const mcpFolders = profile.mcp_servers.map((server) => folder.mcpFolder(server.name));
  const { filesystem, tools } = profile.entitlements;
  const entitlements = await Entitlements.load(name, { ...filesystem, closed: whyNoFiles(tools, name) }, mcpFolders);
  for (const [i, grant] of entitlements.grants.entries()) {
    const objection = entitlements.whyNotGrantable(grant);
    if (objection) throw file.mistake(['entitlements', 'filesystem', 'read', i], 'this cannot be granted', objection);
  }
  const system = { own: readPrompt(folder, profile), guidance: guidance(name, entitlements) };
  return { profile, model, entitlements, system, warnings: [...file.warnings, ...registry.warnings] };
}

function guidance(name: string, { grants }: Entitlements): string {
  return [
    `You are ${name}, an agent that can see pictures.`,
    'Say what a picture shows only when you have it before you; its file name is no evidence.',
    'When a picture was not shown to you, tell the user so, with the cause and the remedy that you were given.',
    grants.length ? `You may read: ${grants.join(', ')}` : 'You may not read any folder yet.',
  ].join(' ');
}
