// The line chat.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { AgentClient } from '../a2a/client.ts';
import { AgentFolder } from '../agent/folder.ts';
import { startAgent } from '../agent/lifecycle.ts';
import { failureOf } from '../base/errors.ts';
import { EXIT } from './exit.ts';
import { TurnView, tellOutcome } from './report.ts';
import { complain, tell } from './terminal.ts';

const HELP =
  'Name a picture by its path, or drop it here. /new starts afresh, Ctrl-C stops an answer, and Ctrl-D leaves.';

export async function chat(name: string, { resume }: { resume?: boolean }): Promise<void> {
  const folder = AgentFolder.existing(name);
  await startAgent(folder);
  const client = new AgentClient(folder);
  const last = resume ? await client.lastContext() : undefined;
  let contextId = last ?? randomUUID();

  const interactive = Boolean(process.stdin.isTTY);
  if (interactive) tell(`Chatting with ${name}. ${HELP}`, 'dim');
  if (resume)
    tell(
      last ? `Going on with the conversation ${last}.` : 'There is no earlier conversation, so this is a new one.',
      'dim',
    );

  const lines = createInterface({
    input: process.stdin,
    output: interactive ? process.stderr : undefined,
    prompt: '> ',
    historySize: 500,
  });
  let running: AbortController | undefined;
  let closed = false;
  const interrupt = (): void => {
    if (running && !running.signal.aborted) running.abort();
    else if (!running && lines.line) lines.write(null, { ctrl: true, name: 'u' });
    else process.exit(EXIT.interrupted);
  };
  lines.on('SIGINT', interrupt).once('close', () => {
    closed = true;
  });

  lines.prompt();
  for await (const typed of lines) {
    const line = typed.trim();
    if (line === '/exit' || line === '/quit') break;
    if (line === '/help') tell(HELP, 'dim');
    else if (line === '/new') {
      contextId = randomUUID();
      tell('A new conversation starts.', 'dim');
    } else if (line) {
      running = new AbortController();
      const succeeded = await takeTurn(client, contextId, line, running.signal);
      running = undefined;
      if (!succeeded && !interactive) process.exitCode = EXIT.failed;
    }
    if (!closed) lines.prompt();
  }
  if (interactive && closed) tell('');
  lines.close();
}

async function takeTurn(client: AgentClient, contextId: string, text: string, signal: AbortSignal): Promise<boolean> {
  const view = new TurnView({ showsText: true });
  try {
    const turn = await client.send(
      { contextId, parts: [{ text }], metadata: { cwd: process.cwd() } },
      view.onEvent,
      signal,
    );
    view.end(turn.text);
    tellOutcome(turn);
    return !turn.error;
  } catch (error) {
    complain(failureOf(error));
    return false;
  }
}
