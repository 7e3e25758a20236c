import { AgentFolder } from '../../agent/folder.ts';
import { startAgent } from '../../agent/lifecycle.ts';
import { Session } from './session.ts';

export async function chat(name: string, { resume }: { resume?: boolean }): Promise<void> {
  const folder = AgentFolder.existing(name);
  await startAgent(folder);
  const session = new Session(folder);
  if (resume) await session.resume();
  const canDraw = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  if (canDraw) await new (await import('./screen.ts')).Screen(session).run();
  else await (await import('./piped.ts')).chatByLines(session);
}
