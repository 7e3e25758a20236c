import { type Command, InvalidArgumentError } from 'commander';
import type { Region } from '../../image/geometry.ts';
import { examples } from './help.ts';
import { langOption, passwordOption, region, repeated } from './options.ts';

function words(value: string, earlier?: string[]): string[] {
  if (!value.trim()) throw new InvalidArgumentError('Give the words to cover.');
  return repeated(value, earlier);
}

function regions(value: string, earlier: Region[] = []): Region[] {
  return [...earlier, region(value)];
}

export function defineRedact(program: Command): void {
  program
    .command('redact')
    .description('cover keys, passwords, card numbers, IBANs, e-mail addresses and phone numbers, with no model')
    .argument('[file]', 'a picture or a PDF; - is stdin')
    .option('--out <file>', 'write the result as a .png, .jpg, .webp or .pdf')
    .option('--clipboard', "without a file, take the clipboard's picture; without --out, put the result there")
    .option('--text <words>', 'also cover these words; may be repeated', words)
    .option('--region <x,y,w,h>', 'also cover this part of each page; may be repeated', regions)
    .addOption(langOption())
    .addOption(passwordOption())
    .option('--json', 'print the kind, the page and the box of each mask as JSON')
    .addHelpText(
      'after',
      examples(
        'mur redact screenshot.png --out clean.png',
        'mur redact letter.pdf --out clean.pdf --text "Jonas Weber" --region 400,40,160,90',
        'mur redact --clipboard',
      ),
    )
    .action(async (file, options) => (await import('../redact.ts')).redactCommand(file, options));
}
