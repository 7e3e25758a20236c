// Parsers for the values of options, and the options that several commands share.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseRegion, REGION_FORM, type Region } from '../../image/geometry.ts';
import { PAGES_FORM, type PageRange, parsePages } from '../../media/page-ranges.ts';
import { parseSpan, SPAN_FORM, type TimeRange } from '../../media/video/time-range.ts';

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,9}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function region(value: string): Region {
  const parsed = parseRegion(value);
  if (!parsed) throw new InvalidArgumentError(REGION_FORM);
  return parsed;
}

/** Given twice, it takes both. */
export function pages(value: string, earlier: PageRange[] = []): PageRange[] {
  const ranges = parsePages(value);
  if (!ranges) throw new InvalidArgumentError(PAGES_FORM);
  return [...earlier, ...ranges];
}

export function langOption(): Option {
  return new Option('--lang <list>', 'also read text in these languages, such as ru,ko').argParser(
    (value, earlier?: string) => (earlier ? `${earlier},${value}` : value),
  );
}

export function passwordOption(): Option {
  const help = "a locked PDF's password, as env:NAME, file:PATH, cmd:COMMAND or keychain:SERVICE/ACCOUNT";
  return new Option('--password <ref>', help).argParser(repeated);
}

export function outputsOption(): Option {
  return new Option('--outputs <dir>', 'write the pictures that the model shows into this folder');
}

export function atOption(): Option {
  const parse = (value: string): TimeRange => {
    const span = parseSpan(value);
    if (!span) throw new InvalidArgumentError(SPAN_FORM);
    return span;
  };
  return new Option('--at <time>', 'only this moment of a video, such as 0:12.5, or a stretch, such as 10-20')
    .argParser(parse)
    .conflicts(['page', 'pages', 'diff']);
}

const UNIT_MS: Record<string, number> = { h: 3_600_000, d: 86_400_000, w: 7 * 86_400_000 };

/** In milliseconds. There is no `m`, which might be minutes or months. */
export function age(value: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?) ?(h|d|w)(?:ours?|ays?|eeks?)?$/i.exec(value.trim()) ?? [];
  if (amount) return Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0);
  throw new InvalidArgumentError('Give hours, days or weeks, such as 12h, 30d or 2w.');
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaList(value: string): string[] {
  return value.split(/[,\s]+/).filter(Boolean);
}

export function withAnswerFormat(command: Command): Command {
  return command
    .option('--schema <file>', 'answer with JSON that fits this JSON Schema')
    .addOption(
      new Option('--fields <list>', "answer with these fields, such as 'vendor, issued:date, total:number'").conflicts(
        'schema',
      ),
    )
    .option(
      '--evidence',
      'find each value, number or quote of the answer in the text, and mark those that are not there',
    )
    .addOption(
      new Option('--date-order <order>', 'how to read 03/04/2024: day first or month first').choices(['dmy', 'mdy']),
    );
}
