import type { Command } from 'commander';
import { examples } from './help.ts';
import { repeated, wholeNumber } from './options.ts';

const actions = (): Promise<typeof import('../agent/mcp.ts')> => import('../agent/mcp.ts');

/** `mur agent mcp`: the servers that an agent uses. */
export function defineAgentMcp(command: Command): void {
  const help = examples(
    'mur agent mcp add scout web --command npx --arg -y --arg @playwright/mcp --arg --headless',
    'mur agent mcp add-remote scout docs https://example.com/mcp --bearer-env DOCS_TOKEN',
  );
  const adding = (usage: string, description: string): Command =>
    command
      .command(usage)
      .description(description)
      .option('--timeout <secs>', 'how long a call may take (default: 120)', wholeNumber(1))
      .option('--no-probe', 'add it without trying it')
      .addHelpText('after', help);
  command.addHelpText('after', help);
  adding('add <name> <id>', 'add a server that runs here, with your own rights; lists its tools')
    .requiredOption('--command <program>', 'what starts it')
    .option('--arg <word>', 'an argument; may be repeated', repeated)
    .option(
      '--env <name=ref>',
      'a variable: its value, or env:NAME, file:PATH, cmd:… or keychain:…; may be repeated',
      repeated,
    )
    .action(async (name, id, options) => (await actions()).add(name, id, options));
  adding('add-remote <name> <id> <url>', 'add a Streamable HTTP server; lists its tools')
    .option('--bearer-env <variable>', 'the variable that holds its token')
    .action(async (name, id, url, options) => (await actions()).addRemote(name, id, url, options));
  command
    .command('list <name>')
    .description('list them')
    .action(async (name) => (await actions()).list(name));
  command
    .command('remove <name> <id>')
    .description('remove one')
    .action(async (name, id) => (await actions()).remove(name, id));
}

/** `mur mcp`: mur as a server. */
export function defineMcp(program: Command): void {
  program
    .command('mcp')
    .description('let other agent programs view pictures and read documents, over MCP')
    .command('serve')
    .description('be an MCP server on stdio')
    .requiredOption('--allow-read <dir...>', 'the folders that it may read')
    .option('--max-edge <pixels>', 'the longest edge of a picture (default: 2000)', wholeNumber(64))
    .addHelpText('after', examples('claude mcp add pictures -- mur mcp serve --allow-read ~/Pictures'))
    .action(async (options) => (await import('../../mcp-server/server.ts')).serveMcp(options));
}
