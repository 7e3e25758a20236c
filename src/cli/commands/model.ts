import type { Command } from 'commander';
import { examples } from './help.ts';
import { commaList } from './options.ts';

const actions = (): Promise<typeof import('../model/model.ts')> => import('../model/model.ts');

const ADD_EXAMPLES = [
  'mur model add claude --provider anthropic --model claude-sonnet-5-6 --default',
  'mur model add qwen --provider ollama --model qwen3.5:2b',
];

export function defineModel(program: Command): void {
  const model = program
    .command('model')
    .description('manage the models in models.yaml')
    .addHelpText('after', examples(...ADD_EXAMPLES, 'mur model check qwen', 'mur model default builtin'));

  model
    .command('add <key>')
    .description('add a model, or change the given fields of one')
    .option('--provider <name>', 'anthropic, openai, gemini, ollama, local (openai without a key) or embedded')
    .option('--model <id>', "the provider's name for the model; without it, the server's models are listed")
    .option('--base-url <url>', 'the server: for openai and local with /v1, for the others its origin')
    .option('--api <name>', 'for openai: responses, or chat, which is the default with --base-url')
    .option('--secret <ref>', 'where the key is: env:NAME, file:PATH, cmd:COMMAND or keychain:SERVICE/ACCOUNT')
    .option('--capabilities <list>', 'such as chat,tools,vision', commaList)
    .option('--default', 'make it the default')
    .addHelpText('after', examples(...ADD_EXAMPLES, 'mur model add qwen --base-url http://gpu-box:11434'))
    .action(async (key, options) => (await import('../model/add.ts')).add(key, options));
  model
    .command('list')
    .description('list the models')
    .action(async () => (await actions()).list());
  model
    .command('show <key>')
    .description("print a model's entry")
    .action(async (key) => (await actions()).show(key));
  model
    .command('remove <key>')
    .description('remove a model')
    .action(async (key) => (await actions()).remove(key));
  model
    .command('default [key]')
    .description('set the default model, or print it')
    .action(async (key) => (await actions()).setDefault(key));
  model
    .command('check <key>')
    .description("prove that a model sees: have it read a random code from a message and from a tool's result")
    .option('--json', 'print {userTurn, toolResult}, each sees, blind or unavailable')
    .action(async (key, options) => (await import('../model/check.ts')).check(key, Boolean(options.json)));
  model
    .command('pull <key>')
    .description('download a built-in model, the OCR model (`reader`) or the one for search (`meaning`)')
    .action(async (key) => (await actions()).pull(key));
  model
    .command('unload')
    .description("end the built-in model's engine, and free its memory")
    .action(async () => (await actions()).unload());
}
