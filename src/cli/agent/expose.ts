import { AgentFolder } from '../../agent/folder.ts';
import { needsRestart } from '../../manage/agents.ts';
import { type ExposeRequest, exposeAgent, stopExposing } from '../../manage/expose.ts';
import { printJson, printTable, tell } from '../terminal.ts';
import { printChange } from './change.ts';

export async function expose(name: string, options: ExposeRequest & { off?: boolean; json?: boolean }): Promise<void> {
  const folder = AgentFolder.existing(name);
  if (options.off) {
    await stopExposing(folder);
    printChange(folder, `${name} is served on its socket alone.`);
    return;
  }
  const { url, token, postToken, isPublic, changed } = await exposeAgent(folder, options);
  if (options.json) printJson({ url, token, postToken });
  else printTable(Object.entries({ url, token, 'post token': postToken }));

  if (isPublic) {
    tell(
      'This is unencrypted HTTP: whoever is on the network can read the token and the pictures. Use it only on a network that you trust, or behind a proxy with TLS.',
      'red',
    );
  }
  if (!needsRestart(folder)) tell(`It listens there after: mur agent start ${name}`);
  else if (changed) tell(`That takes effect after: mur agent restart ${name}`);
}
