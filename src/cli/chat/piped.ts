// The chat where nothing can be redrawn: a line is a turn.
import { createInterface } from 'node:readline';
import { failureOf } from '../../base/errors.ts';
import { EXIT, interruption } from '../exit.ts';
import { TurnView, tellOutcome } from '../report.ts';
import { complain, tell } from '../terminal.ts';
import { commandIn, type Session } from './session.ts';

export async function chatByLines(session: Session): Promise<void> {
  if (session.greeting) tell(session.greeting, 'dim');
  const signal = interruption();
  const lines = createInterface({ input: process.stdin, signal });
  for await (const typed of lines) {
    const line = typed.trim();
    const command = commandIn(line);
    if (command?.name === 'exit' || signal.aborted) break;
    try {
      const said = command ? await session.obey(command) : line && (await takeTurn(session, line, signal));
      if (said) tell(said, 'dim');
    } catch (error) {
      complain(failureOf(error));
      process.exitCode = EXIT.failed;
      // The next line would be asked without the picture that it is about.
      if (command?.name === 'image') break;
    }
  }
  lines.close();
}

async function takeTurn(session: Session, text: string, signal: AbortSignal): Promise<undefined> {
  const view = new TurnView({ showsText: true });
  const turn = await session.send(text, view.onEvent, signal);
  view.end(turn.text);
  tellOutcome(turn);
  if (turn.error) process.exitCode = EXIT.failed;
}
