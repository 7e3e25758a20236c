import { Command, CommanderError } from 'commander';
import { failureOf, systemCode } from '../base/errors.ts';
import { packageVersion } from '../base/install.ts';
import { printable } from '../base/text.ts';
import { defineAgent } from './commands/agent.ts';
import { defineChat } from './commands/chat.ts';
import { defineDiff } from './commands/diff.ts';
import { examples } from './commands/help.ts';
import { defineLook } from './commands/look.ts';
import { defineMcp } from './commands/mcp.ts';
import { defineModel } from './commands/model.ts';
import { defineRedact } from './commands/redact.ts';
import { defineSetup } from './commands/setup.ts';
import { defineText } from './commands/text.ts';
import { defineWeb } from './commands/web.ts';
import { EXIT, exitCodeFor } from './exit.ts';
import { complain } from './terminal.ts';

const program = new Command('mur')
  .description('Runs AI agents that really see the pictures they are asked about.')
  .version(packageVersion())
  .exitOverride()
  .showHelpAfterError('Add --help to see the usage.')
  .configureOutput({ outputError: (text, write) => write(printable(text)) })
  .addHelpText(
    'after',
    examples(
      'mur setup',
      'mur look "What is wrong here?" screenshot.png',
      'mur chat',
      'mur find E4021 ~/Screenshots',
      'mur agent create car-eye',
      'mur chat car-eye',
      'mur model list',
    ),
  );

program.commandsGroup('Ask a model:');
defineLook(program);
defineChat(program);
defineWeb(program);

program.commandsGroup('Read, search, compare and mask files:');
defineText(program);
defineDiff(program);
defineRedact(program);

program.commandsGroup('Run agents, or give eyes to another program:');
defineAgent(program);
defineMcp(program);

program.commandsGroup('Choose a model:');
defineSetup(program);
defineModel(program);

program.commandsGroup('Help:').helpCommand(true);

// A reader such as `head` may leave early, which is no failure.
process.stdout.on('error', (error) => {
  if (systemCode(error) === 'EPIPE') process.exit();
  complain(failureOf(error));
  process.exit(EXIT.failed);
});
// A full disk or a closed pipe under stderr costs only remarks, so the work goes on.
process.stderr.on('error', () => {});

program.parseAsync().catch((error: unknown) => {
  const failure = error instanceof CommanderError ? undefined : failureOf(error);
  if (failure) complain(failure);
  process.exitCode = failure ? exitCodeFor(failure) : (error as CommanderError).exitCode && EXIT.usage;
});
