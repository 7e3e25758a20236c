import { type Command, Option } from 'commander';
import { examples } from './help.ts';
import {
  atOption,
  langOption,
  outputsOption,
  pages,
  passwordOption,
  region,
  wholeNumber,
  withAnswerFormat,
} from './options.ts';

export function defineLook(program: Command): void {
  const look = program
    .command('look')
    .description('ask once about pictures, documents or a folder, with no agent to set up')
    .argument('<question>')
    .argument('[file...]', 'pictures, documents or videos; a folder is searched; - is stdin')
    .addOption(new Option('--clipboard', "look at the clipboard's picture").conflicts('each'))
    .option('--model <key>', 'the model to ask, in place of the default')
    .option('--pages <list>', 'only these pages of a document, such as 2-4,9', pages)
    .option('--page <n>', 'the same for one page, or a frame', pages)
    .addOption(atOption())
    .option('--region <x,y,w,h>', 'zoom into this part, in pixels of the upright original', region)
    .addOption(langOption())
    .addOption(passwordOption())
    .option('--redact', 'mask keys, passwords, card numbers and other secrets before the model gets anything')
    .addOption(new Option('--diff', 'compare two pictures first, and show what differs').conflicts(['each', 'region']));
  withAnswerFormat(look)
    .option('--json', 'print the answer, the receipts and the usage as JSON')
    .addOption(
      new Option('--report <file.html>', 'write a page that shows each value beside the place that it came from')
        .implies({ evidence: true })
        .conflicts(['dryRun', 'diff']),
    )
    .option('--save <dir>', 'write exactly what is sent into this folder')
    .addOption(outputsOption().conflicts(['each', 'diff']))
    .option('--dry-run', 'call no model')
    .option('--each', 'ask about each file alone, and print a JSON line for each')
    .option('--jobs <n>', 'with --each: how many at a time (default: 4, or 2 for the built-in model)', wholeNumber(1))
    .option('--csv', 'with --each: print a table')
    .option('-r, --recursive', 'with --each: go through subfolders too')
    .option('--out <file>', 'with --each: write a .csv, .tsv, .xlsx or JSON lines; run again, it goes on')
    .option('--bom', 'with --each: mark a CSV as UTF-8, for Excel')
    .addHelpText(
      'after',
      examples(
        'mur look "Which warning lights are on?" dashboard.png',
        'mur look "What does the small print say?" contract.pdf --page 3 --region 0,700,595,140',
        'mur look "When does the warranty end?" ~/Documents',
        'mur look "What goes wrong?" recording.mp4 --at 0:30-0:45',
        'mur look "Where is the reset button?" panel.jpg --outputs .',
        'mur look "What changed?" before.png after.png --diff',
        `mur look "vendor and total" receipts --each -r --fields 'vendor, total:number' --out r.xlsx`,
      ),
    )
    .action(async (question, files, options) => (await import('../look/look.ts')).look(question, files, options));
}
