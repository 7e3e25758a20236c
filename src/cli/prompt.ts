// Questions for a person at the terminal.
import { createInterface } from 'node:readline';
import { tell, tellPrompt } from './terminal.ts';

/** A script that was started from a terminal still has its stdin, but takes the output. */
export function canPrompt(): boolean {
  const { stdin, stdout, stderr, env } = process;
  return Boolean(stdin.isTTY && stdout.isTTY && stderr.isTTY) && !env.CI;
}

/** The line that the person types; `undefined` on Ctrl-D. */
export async function prompt(question: string): Promise<string | undefined> {
  tellPrompt(question);
  // The terminal edits the line itself, so Ctrl-C ends the process as usual.
  const lines = createInterface({ input: process.stdin, terminal: false });
  try {
    for await (const line of lines) return line.trim();
    tell('');
    return undefined;
  } finally {
    lines.close();
  }
}

/** The same without echo, and with its spaces. */
export async function promptHidden(question: string): Promise<string | undefined> {
  // With no output, readline still edits the line, and shows nothing of it.
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  lines.once('SIGINT', () => {
    lines.close();
    process.kill(process.pid, 'SIGINT');
  });
  tellPrompt(question);
  try {
    for await (const line of lines) return line;
    return undefined;
  } finally {
    lines.close();
    tell('');
  }
}
