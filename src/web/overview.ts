import { AgentFolder } from '../agent/folder.ts';
import { daemonOf } from '../agent/lifecycle.ts';
import { grantsOf, ownModelOf } from '../agent/profile.ts';
import { isFolder } from '../files/identity.ts';
import { revisionOnDisk } from '../manage/conversations-reader.ts';
import { Registry } from '../models/config/registry.ts';
import { AgentClient } from '../transport/client/client.ts';
import { SMALL_MODEL } from '../turn/report/notice.ts';
import type { AgentFacts, Overview } from './api.ts';

/** The agents and models of this home. It starts no agent. */
export async function overview(): Promise<Overview> {
  const { entries, defaultKey } = new Registry();
  const agents = AgentFolder.all().map(async (folder): Promise<AgentFacts> => {
    const chosen = ownModelOf(folder) ?? defaultKey;
    const status = await new AgentClient(folder).status();
    const { model = chosen, revision = revisionOnDisk(folder) } = status ?? {};
    const grants = grantsOf(folder);
    const entry = entries.get(model);
    return {
      name: folder.name,
      model,
      describer: entry?.vision?.describer,
      nextModel: model === chosen ? undefined : chosen,
      caveat: entry?.provider === 'embedded' ? SMALL_MODEL : undefined,
      folders: grants.filter(isFolder),
      grants,
      pid: status && daemonOf(folder).pid(),
      revision,
    };
  });
  return { agents: await Promise.all(agents), models: [...entries.keys()], defaultModel: defaultKey };
}
