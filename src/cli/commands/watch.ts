import { type Command, InvalidArgumentError, Option } from 'commander';
import { MOMENT_FORM, parseMoment } from '../../base/duration.ts';
import { examples } from './help.ts';
import { region, wholeNumber } from './options.ts';

const actions = (): Promise<typeof import('../agent/watch.ts')> => import('../agent/watch.ts');

export function defineWatch(agent: Command): void {
  const watch = agent.command('watch').description('have an agent watch a camera or a folder');
  watch
    .command('add <name> <id> <source>')
    .description("watch a folder, a snapshot URL or an RTSP stream, from the agent's next start")
    .requiredOption('--ask <question>', 'what to ask about each event')
    .option('--fields <list>', "answer with these fields, such as 'person:boolean, plate'")
    .option('--evidence', 'find each value in the text, and mark those that are not there')
    .addOption(new Option('--date-order <order>', 'how to read 03/04/2024').choices(['dmy', 'mdy']))
    .option('--existing', 'folder: also ask about the files that are there already')
    .option('--out <sheet>', 'folder: add a row for each file to this .xlsx, .csv or .jsonl')
    .option('--every <time>', 'camera: how often to look (default: 2s, or 500ms for RTSP)')
    .option('--region <x,y,w,h>', "camera: only changes in this part count, in the camera's pixels", region)
    .option('--max-per-hour <n>', 'ask about no more events than this (default: 60 for a camera)', wholeNumber(1))
    .option('--notify <url>', "post each event's JSON there")
    .option('--ntfy <url>', 'send its text and picture to this ntfy topic')
    .option('--run <command>', 'run this, with the JSON on stdin')
    .option('--when <field[=value]>', 'tell only where this field is true, is filled in, or has this value')
    .option('--cooldown <time>', 'after telling, tell of nothing for so long, such as 5m')
    .addHelpText(
      'after',
      examples(
        'mur agent watch add door porch rtsp://cam.local/live --ask "Who is this?" --ntfy https://ntfy.sh/my-door',
        `mur agent watch add books inbox ~/Scans --ask "Read this." --fields 'vendor, total:number' --out bills.xlsx`,
      ),
    )
    .action(async (name, id, source, options) => (await actions()).add(name, id, source, options));
  watch
    .command('list <name>')
    .description("list an agent's watches")
    .option('--json', 'print JSON')
    .action(async (name, options) => (await actions()).list(name, options));
  watch
    .command('remove <name> <id>')
    .description('remove a watch; its events stay')
    .action(async (name, id) => (await actions()).remove(name, id));
  agent
    .command('events <name>')
    .description('list what its watches saw, and when they were not watching')
    .option('--watch <id>', 'only this watch, or webhook')
    .option('--since <time>', 'such as 2h, 1d or "2026-03-04 18:30"', moment)
    .option('--until <time>', 'in the same forms', moment)
    .option('--search <text>', 'only events with all these words')
    .option('--json', 'print a line of JSON for each')
    .addHelpText('after', examples('mur agent events door --since 1d --search parcel'))
    .action(async (name, options) => (await actions()).events(name, options));
}

function moment(value: string): Date {
  const parsed = parseMoment(value);
  if (!parsed) throw new InvalidArgumentError(MOMENT_FORM);
  return parsed;
}
