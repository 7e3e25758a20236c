import { existsSync } from 'node:fs';

export const COMMANDS = [
  {
    name: 'image',
    argumentHint: 'FILES [PAGES]',
    description: 'attach files, such as scans/*.jpg or report.pdf 2-4,9',
  },
  { name: 'retry', description: 'ask the last question again' },
  { name: 'copy', description: 'copy the last answer' },
  { name: 'save', argumentHint: '[FOLDER]', description: 'save the pictures of the last answer that has any' },
  { name: 'guess', description: 'show what the built-in model guessed, when it declined' },
  { name: 'new', description: 'start a new conversation' },
  { name: 'resume', argumentHint: '[WORDS]', description: 'go on with an earlier conversation' },
  { name: 'model', argumentHint: '[KEY]', description: "list the models, or change the agent's" },
  { name: 'help', description: 'list the commands and keys' },
  { name: 'exit', description: 'leave' },
];

export interface Command {
  name: string;
  argument: string;
}

/** A line may also start with a path, such as /tmp. */
export function commandIn(line: string): Command | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (!name || (existsSync(`/${name}`) && !COMMANDS.some((known) => known.name === name))) return undefined;
  return { name: name === 'quit' ? 'exit' : name, argument };
}

export function commandList(): string {
  return COMMANDS.map((it) => `/${it.name} ${it.argumentHint ?? ''}`.padEnd(22) + it.description).join('\n');
}
