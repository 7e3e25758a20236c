import type { AgentFolder } from '../../agent/folder.ts';
import { readProfile } from '../../agent/profile.ts';
import { needsRestart } from '../../manage/agents.ts';
import { print, tellAll } from '../terminal.ts';

/** Prints a change to an agent's settings, with the command that makes it count. */
export function printChange(folder: AgentFolder, change: string): void {
  print(needsRestart(folder) ? `${change} That takes effect after: mur agent restart ${folder.name}` : change);
  tellAll(readProfile(folder).warnings);
}
