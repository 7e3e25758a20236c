import { AgentFolder } from '../../agent/folder.ts';
import { startAgent } from '../../agent/lifecycle.ts';
import { ownModelOf } from '../../agent/profile.ts';
import { restartAgent } from '../../agent/restart.ts';
import { createAgent } from '../../manage/agents.ts';
import { offerModelsOnFirstRun } from '../setup/first-run.ts';
import { Session } from './session.ts';

/** The agent of `mur chat`, made on first use. */
const USUAL_AGENT = 'assistant';

export async function chat(name: string | undefined, { resume }: { resume?: boolean }): Promise<void> {
  if (name === undefined && !new AgentFolder(USUAL_AGENT).exists) createAgent(USUAL_AGENT);
  const folder = AgentFolder.existing(name ?? USUAL_AGENT);
  const hasChosen = ownModelOf(folder) === undefined && (await offerModelsOnFirstRun());
  await startAgent(folder);
  const session = new Session(folder);
  // Someone who never started an agent expects a new default model to count at once.
  const followsAtOnce = name === undefined || hasChosen;
  if (followsAtOnce && (await session.model()) !== session.configuredModel) await restartAgent(folder);
  if (resume) session.greeting = await session.resumeLast();
  const canDraw = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  if (canDraw) await new (await import('./screen.ts')).Screen(session).run();
  else await (await import('./piped.ts')).chatByLines(session);
}
