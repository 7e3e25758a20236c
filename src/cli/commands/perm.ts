import { Argument, type Command } from 'commander';
import { examples } from './help.ts';

const perm = (): Promise<typeof import('../agent/perm.ts')> => import('../agent/perm.ts');

export function definePerm(command: Command): void {
  command.addHelpText(
    'after',
    examples(
      'mur agent perm allow-read car-eye ~/Pictures',
      'mur agent perm deny-path car-eye ~/Pictures/private',
      'mur agent perm allow-host door camera.local:8080',
    ),
  );
  command
    .command('allow-read <name> <path>')
    .description('let it read a folder or a file')
    .action(async (name, path) => (await perm()).allowRead(name, path));
  command
    .command('deny-path <name> <path>')
    .description('keep it out of a path, also inside a grant')
    .action(async (name, path) => (await perm()).denyPath(name, path));
  command
    .command('remove-path')
    .description('take a path off one of the two lists')
    .argument('<name>')
    .addArgument(new Argument('<list>').choices(['read', 'deny']))
    .argument('<path>')
    .action(async (name, list, path) => (await perm()).removePath(name, list, path));
  const others = {
    allowHost: ['allow-host <name> <host>', 'let it fetch pictures from HOST or HOST:PORT'],
    denyHost: ['deny-host <name> <host>', 'take that back'],
    allowSend: ['allow-send <name> <other>', 'let it ask another agent'],
    denySend: ['deny-send <name> <other>', 'take that back'],
  } as const;
  for (const verb of Object.keys(others) as (keyof typeof others)[]) {
    const [usage, description] = others[verb];
    command
      .command(usage)
      .description(description)
      .action(async (name, subject) => (await perm())[verb](name, subject));
  }
  command
    .command('show <name>')
    .description('print all its lists')
    .action(async (name) => (await perm()).show(name));
}
