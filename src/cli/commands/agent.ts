import { type Command, Option } from 'commander';
import { examples } from './help.ts';
import { defineAgentMcp } from './mcp.ts';
import {
  age,
  atOption,
  outputsOption,
  pages,
  passwordOption,
  region,
  repeated,
  wholeNumber,
  withAnswerFormat,
} from './options.ts';
import { definePerm } from './perm.ts';
import { defineWatch } from './watch.ts';

const setup = (): Promise<typeof import('../agent/setup.ts')> => import('../agent/setup.ts');
const control = (): Promise<typeof import('../agent/process.ts')> => import('../agent/process.ts');

export function defineAgent(program: Command): void {
  const agent = program
    .command('agent')
    .description('create, run and talk to agents')
    .addHelpText(
      'after',
      examples(
        'mur agent create car-eye',
        'mur agent perm allow-read car-eye ~/car',
        'mur agent restart car-eye',
        'mur chat car-eye',
      ),
    );

  agent.commandsGroup('Set one up:');
  defineSetup(agent);
  definePerm(agent.command('perm').description('say what an agent may read, fetch and ask'));
  defineAgentMcp(agent.command('mcp').description('give an agent the tools of MCP servers'));

  agent.commandsGroup('Talk to it:');
  defineTalk(agent);
  defineHistory(agent);

  agent.commandsGroup('Watch a camera or a folder:');
  defineWatch(agent);

  agent.commandsGroup('Run it:');
  defineProcess(agent);

  agent.commandsGroup('Help:').helpCommand(true);
}

function defineTalk(agent: Command): void {
  agent
    .command('cli <name>')
    .alias('chat')
    .description('chat with an agent; with piped input, a line is a turn')
    .option('--resume', 'go on with the last conversation')
    .action(async (name, options) => (await import('../chat/index.ts')).chat(name, options));
  const send = agent
    .command('send')
    .description('send one message, and print the result as JSON')
    .argument('<name>')
    .argument('[message]', 'text; JSON if it starts with {; - for stdin')
    .option('--image <file>', 'attach a picture, a document or a video, by path or URL; may be repeated', repeated)
    .option('--pages <list>', 'only these pages of the attached documents, such as 2-4,9', pages)
    .addOption(atOption())
    .option('--region <x,y,w,h>', 'zoom into this part, in pixels of the upright original', region)
    .addOption(passwordOption())
    .option('--context <id>', 'continue this conversation, or start one under this id')
    .addOption(
      new Option('--retry', 'with --context: ask its last question again, with its pictures').conflicts('image'),
    )
    .option('--require-images', 'fail, with exit code 3, when an attached or named picture is withheld')
    .addOption(outputsOption())
    .option('--text', 'print the reply alone');
  withAnswerFormat(send)
    .addHelpText(
      'after',
      examples(
        'mur agent send car-eye "Which lights are on?" --image a.jpg --image b.heic --text',
        'mur agent send car-eye - < message.json',
        'mur agent send car-eye --context trip --retry',
      ),
    )
    .action(async (name, message, options) => (await import('../agent/send.ts')).send(name, message, options));
}

function defineHistory(agent: Command): void {
  agent
    .command('history <name> [context]')
    .description("list an agent's conversations, or print one")
    .option('--json', 'print JSON')
    .option('--save <dir>', "write the conversation's pictures, as they came, into this folder")
    .addHelpText('after', examples('mur agent history car-eye', 'mur agent history car-eye trip --save pictures'))
    .action(async (name, context, options) => (await import('../agent/history.ts')).history(name, context, options));
  agent
    .command('forget <name> [context]')
    .description('delete a conversation with its pictures')
    .option('--older-than <age>', 'delete all whose last turn is older than this, such as 30d or 12h', age)
    .addHelpText('after', examples('mur agent forget car-eye trip', 'mur agent forget car-eye --older-than 30d'))
    .action(async (name, context, options) => (await import('../agent/history.ts')).forget(name, context, options));
}

function defineSetup(agent: Command): void {
  agent
    .command('create <name>')
    .description('create an agent; at first it may read nothing')
    .option('--model <key>', 'its model; without one it follows the default')
    .option('--no-interactive', 'accepted for scripts; create never asks')
    .action(async (name, options) => (await setup()).create(name, options.model));
  agent
    .command('remove <name>')
    .description('stop and remove an agent; its conversations stay')
    .option('--purge', 'delete its conversations and pictures too')
    .action(async (name, options) => (await setup()).remove(name, Boolean(options.purge)));
  agent
    .command('set-model <name> <key>')
    .description("set an agent's model")
    .action(async (name, key) => (await setup()).setModel(name, key));
  agent
    .command('card <name>')
    .description("print an agent's A2A card")
    .action(async (name) => (await setup()).card(name));
  const prompt = agent.command('prompt').description("show or set an agent's system prompt");
  prompt
    .command('show <name>')
    .description('print it')
    .action(async (name) => (await setup()).showPrompt(name));
  prompt
    .command('set <name> [text]')
    .description('replace it; - is stdin')
    .option('-f, --file <file>', 'take it from this file')
    .action(async (name, text, options) => (await setup()).setPrompt(name, text, options.file));
}

function defineProcess(agent: Command): void {
  agent
    .command('list')
    .description('list the agents')
    .option('--json', 'print JSON')
    .action(async (options) => (await control()).list(Boolean(options.json)));
  const verbs = {
    status: "show an agent's process, model, grants and disk use",
    start: 'start an agent in the background',
    stop: 'stop an agent; running turns are canceled',
    restart: 'load its settings anew; running turns finish first',
    run: 'run an agent in the foreground, for a service manager',
  };
  for (const verb of Object.keys(verbs) as (keyof typeof verbs)[]) {
    agent
      .command(`${verb} <name>`)
      .description(verbs[verb])
      .action(async (name) => (await control())[verb](name));
  }
  agent
    .command('expose <name>')
    .description('also serve A2A and the webhook over TCP, from the next start; prints the URL and the token')
    .option('--port <port>', 'the port', wholeNumber(1))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--new-token', 'replace the token')
    .option('--json', 'print {url, token, postToken}')
    .addOption(new Option('--off', 'stop serving over TCP').conflicts(['port', 'host', 'newToken', 'json']))
    .addHelpText('after', examples('mur agent expose door --port 8420', 'mur agent expose door --json | jq -r .token'))
    .action(async (name, options) => (await import('../agent/expose.ts')).expose(name, options));
  agent
    .command('install-service <name>')
    .description('write the systemd or launchd file that keeps an agent running, also over a reboot')
    .option('--dry-run', 'print the file, and write nothing')
    .action(async (name, options) => (await import('../agent/service.ts')).install(name, options));
  agent
    .command('logs <name>')
    .description("print the end of an agent's log")
    .option('--tail <n>', 'how many lines', wholeNumber(0), 20)
    .option('-f, --follow', 'go on printing new lines')
    .action(async (name, options) => (await import('../agent/logs.ts')).logs(name, options));
}
