import type { Command } from 'commander';
import { examples } from './help.ts';
import { passwordOption, wholeNumber } from './options.ts';

export function defineDiff(program: Command): void {
  program
    .command('diff')
    .description('list the regions in which two pictures differ, with no model; exits 1 if there are any')
    .argument('<a>', 'the earlier picture or PDF; - is stdin')
    .argument('<b>', 'the later one, in which the regions are given')
    .option('--page <n>', 'compare only this page or frame of each', wholeNumber(1))
    .addOption(passwordOption())
    .option('--no-text', 'do not read how the text of each region changed')
    .option('--json', 'print the regions and the receipts as JSON')
    .option('--out <file.png>', 'draw the regions on B, numbered')
    .addHelpText(
      'after',
      examples('mur diff before.png after.png --out changes.png', 'mur diff v1.pdf v2.pdf --page 3'),
    )
    .action(async (a, b, options) => (await import('../diff/diff.ts')).diff([a, b], options));
}
