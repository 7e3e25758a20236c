// Granting from the page. What can be granted is decided by the agent's own refusals, never by a request or a model's words.
import type { AgentFolder } from '../agent/folder.ts';
import { MurError } from '../base/errors.ts';
import { grantNow } from '../manage/grants.ts';
import { ConversationsClient } from '../transport/client/conversations.ts';
import { grantablePath } from '../turn/report/grantable.ts';

export async function grantRefused(folder: AgentFolder, turnId: string, path: string): Promise<void> {
  const { steps = [] } = await new ConversationsClient(folder).turn(turnId);
  if (!steps.some((step) => grantablePath(step, folder.name) === path)) {
    const remedy = `Grant it with: mur agent perm allow-read ${folder.name} PATH`;
    throw new MurError('unauthorized', 'The page grants only a path for which that turn was refused.', remedy);
  }
  await grantNow(folder, path);
}
