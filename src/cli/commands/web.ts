import type { Command } from 'commander';
import { print, tell } from '../terminal.ts';
import { examples } from './help.ts';
import { wholeNumber } from './options.ts';

export function defineWeb(program: Command): void {
  program
    .command('web')
    .description('chat with agents in a browser, and see what the model saw')
    .option('--port <port>', 'the port on 127.0.0.1 (default: a free one)', wholeNumber(0))
    .addHelpText('after', examples('mur web', 'mur web --port 8400'))
    .action(async ({ port }) => {
      print(await (await import('../../web/server.ts')).serveWeb(port));
      tell('Open that in a browser. Ctrl-C ends the page; agents go on.', 'dim');
    });
}
