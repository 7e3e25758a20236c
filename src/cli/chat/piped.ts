// The chat where nothing can be redrawn: a line is a turn. A script may be writing them, so nothing is granted here.

import { createInterface } from 'node:readline';
import { failureOf } from '../../base/errors.ts';
import { EXIT, interruption } from '../exit.ts';
import { withStoredPath } from '../outputs.ts';
import { TurnView, tellOutcome } from '../report.ts';
import { complain, tell } from '../terminal.ts';
import { commandIn } from './commands.ts';
import type { Request, Session } from './session.ts';

export async function chatByLines(session: Session): Promise<void> {
  if (session.greeting) tell(session.greeting, 'dim');
  const signal = interruption();
  const lines = createInterface({ input: process.stdin, signal });
  for await (const typed of lines) {
    const line = typed.trim();
    const command = commandIn(line);
    if (command?.name === 'exit' || signal.aborted) break;
    try {
      if (command?.name === 'retry') await takeTurn(session, await session.retry(), signal);
      else if (command) {
        const said = await session.obey(command);
        if (said) tell(said, 'dim');
      } else if (line)
        await takeTurn(session, session.request({ text: line, files: session.attached.splice(0) }), signal);
    } catch (error) {
      complain(failureOf(error));
      process.exitCode = EXIT.failed;
      // The next line would be asked without the picture or the conversation that it is about.
      if (command?.name === 'image' || command?.name === 'resume') break;
    }
  }
  lines.close();
}

async function takeTurn({ folder }: Session, request: Request, signal: AbortSignal): Promise<void> {
  const view = new TurnView({ showsText: true });
  const turn = await request.send(view.onEvent, signal);
  view.end(turn.text);
  tellOutcome({ ...turn, outputs: turn.outputs?.map((output) => withStoredPath(output, folder)) }, turn.text);
  if (turn.error) process.exitCode = EXIT.failed;
}
