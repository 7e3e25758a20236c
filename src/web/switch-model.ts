import type { AgentFolder } from '../agent/folder.ts';
import { ownModelOf } from '../agent/profile.ts';
import { restartAgent } from '../agent/restart.ts';
import { setAgentModel } from '../manage/agents.ts';
import { Registry } from '../models/config/registry.ts';

/** Returns when the agent runs with this model. An agent that gets it by following the default goes on following that. */
export async function switchModel(folder: AgentFolder, key: string): Promise<void> {
  if ((ownModelOf(folder) ?? new Registry().defaultKey) !== key) await setAgentModel(folder, key);
  await restartAgent(folder);
}
