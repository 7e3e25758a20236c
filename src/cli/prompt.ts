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
