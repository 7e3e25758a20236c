import type { Command } from 'commander';
import { examples } from './help.ts';

export function defineChat(program: Command): void {
  program
    .command('chat [agent]')
    .description('chat in the terminal; without a name, with the agent "assistant", which is made for you')
    .option('--resume', 'go on with the last conversation')
    .addHelpText('after', examples('mur chat', 'mur chat car-eye --resume'))
    .action(async (name, options) => (await import('../chat/index.ts')).chat(name, options));
}
