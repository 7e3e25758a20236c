// Lifting a refusal, for the person who has just been shown it.
import type { AgentFolder } from '../agent/folder.ts';
import { ConversationsClient } from '../transport/client/conversations.ts';
import { needsRestart } from './agents.ts';
import { allowRead } from './paths.ts';

/** Grants the path in the profile. A running agent may read it from its next turn, with no restart. */
export async function grantNow(folder: AgentFolder, path: string): Promise<void> {
  await allowRead(folder, path);
  if (needsRestart(folder)) await new ConversationsClient(folder).reloadPaths();
}
