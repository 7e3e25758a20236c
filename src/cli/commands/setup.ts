import { type Command, Option } from 'commander';
import { examples } from './help.ts';
import { repeated } from './options.ts';

export function defineSetup(program: Command): void {
  program
    .command('setup')
    .description('find the models that you have, prove that one sees, and make it the default')
    .option('--url <url>', 'look at this server in place of the usual ports; may be repeated', repeated)
    .option('--list', 'only list what is found')
    .option('--json', 'list as [{provider, model, baseUrl?, local, vision?}]')
    .addOption(new Option('--use <model>', 'pick this model without asking').conflicts(['list', 'json', 'pull']))
    .addOption(
      new Option('--pull <model>', 'have Ollama pull this model, and then pick it').conflicts(['list', 'json']),
    )
    .addHelpText(
      'after',
      examples(
        'mur setup',
        'mur setup --pull qwen3.5:4b',
        'mur setup --url http://gpu-box:8000',
        'mur setup --list --json',
      ),
    )
    .action(async (options) => (await import('../setup/setup.ts')).setup(options));
}
