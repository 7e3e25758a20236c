import { type Command, Option } from 'commander';
import { examples } from './help.ts';
import { atOption, langOption, pages, passwordOption, region, wholeNumber } from './options.ts';

export function defineText(program: Command): void {
  program
    .command('text')
    .description('print the text of pictures and documents, with no model')
    .argument('<file...>', 'pictures, PDFs or videos; - is stdin')
    .option('--pages <list>', 'only these pages, such as 2-4,9', pages)
    .option('--page <n>', 'the same for one page, or a frame', pages)
    .addOption(atOption())
    .option('--region <x,y,w,h>', 'only this part, in pixels of the upright original', region)
    .addOption(langOption())
    .addOption(passwordOption())
    .option('--json', 'print a JSON line for each file, with a box for each line of text')
    .addOption(new Option('--markdown', 'print each table as a Markdown table').conflicts(['json', 'tables', 'out']))
    .addOption(new Option('--tables', 'print only the tables, as CSV').conflicts('json'))
    .addOption(new Option('--out <file.xlsx>', 'write only the tables, to a new workbook').conflicts('json'))
    .addHelpText(
      'after',
      examples(
        'mur text receipt.jpg',
        'mur text report.pdf --pages 2-4 --json',
        'mur text statement.pdf --tables --out statement.xlsx',
      ),
    )
    .action(async (files, options) => (await import('../text/text.ts')).text(files, options));

  program
    .command('find')
    .description('find words in pictures and documents, or with --meaning a subject')
    .argument('<text>', 'case, accents and spacing do not matter')
    .argument('<path...>', 'files, or folders with all their subfolders')
    .addOption(langOption())
    .option('--meaning', 'print the places that best fit a question or a subject, whatever their words')
    .addOption(
      new Option('--scenes', 'search by meaning, also in what the built-in model sees in pictures').implies({
        meaning: true,
      }),
    )
    .option('--limit <n>', 'print at most this many places (default with --meaning: 10)', wholeNumber(1))
    .addOption(passwordOption())
    .option('--json', 'print a JSON line for each hit, with its box')
    .addHelpText(
      'after',
      examples(
        'mur find E4021 ~/Screenshots',
        'mur find "notice period" contracts --json',
        'mur find --meaning "a bill from the dentist" ~/Documents',
      ),
    )
    .action(async (query, paths, options) => (await import('../text/find.ts')).find(query, paths, options));

  program
    .command('cache')
    .description('manage the text that was read from files')
    .addHelpText('after', examples('mur cache clear'))
    .command('clear')
    .description('delete all text that was read, and the search index')
    .addHelpText('after', examples('mur cache clear'))
    .action(async () => (await import('../text/cache.ts')).clearCache());
}
