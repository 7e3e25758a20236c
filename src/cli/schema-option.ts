import { MurError, messageOf } from '../base/errors.ts';
import { keywordWarning, unknownKeywordsIn } from '../base/schema-keywords.ts';
import { readTextFile } from '../base/text.ts';
import type { KeyPath } from '../base/unknown-keys.ts';
import { hintsOnFields, schemaOfFields } from '../turn/answer/fields.ts';
import type { QuestionOptions } from '../turn/question.ts';
import { tell, tellAll } from './terminal.ts';

export interface QuestionFlags extends QuestionOptions {
  /** The path of a file. */
  schema?: string;
  fields?: string;
}

/** Flags count before `defaults`. The keys are written out because `send` starts faster without zod. */
export function questionOptionsOf(flags: QuestionFlags, defaults: QuestionOptions = {}): QuestionOptions {
  const schema = schemaOf(flags);
  return {
    schema: schema === undefined ? defaults.schema : schema,
    evidence: flags.evidence ?? defaults.evidence,
    dateOrder: flags.dateOrder ?? defaults.dateOrder,
  } satisfies Record<keyof QuestionOptions, unknown>;
}

/** The JSON Schema that `--schema` or `--fields` stands for. Likely slips are named on stderr. */
function schemaOf({ schema: path, fields }: QuestionFlags): unknown {
  if (fields !== undefined) {
    tellAll(hintsOnFields(fields));
    return schemaOfFields(fields);
  }
  if (path === undefined) return undefined;
  const text = readTextFile(path);
  if (text === undefined) {
    throw new MurError(
      'usage',
      `There is no file ${path}.`,
      'Give --schema a file that holds a JSON Schema, or use --fields.',
    );
  }
  const schema = parsed(text, path);
  for (const keyword of unknownKeywordsIn(schema)) {
    tell(`${path}, line ${lineOfKey(text, keyword.path)}, ${keywordWarning(keyword)}`);
  }
  return schema;
}

function parsed(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new MurError(
      'usage',
      `${path} is not JSON: ${whereInJson(text, messageOf(error))}.`,
      'Correct the file and try again.',
    );
  }
}

/** Looks for each key of the path after the one before it. */
function lineOfKey(text: string, path: KeyPath): number {
  const keys = path.filter((step) => typeof step === 'string');
  return lineAt(
    text,
    keys.reduce((at, key) => Math.max(at, text.indexOf(JSON.stringify(key), at + 1)), 0),
  );
}

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split('\n').length;
}

/** The parser counts characters, and people count lines. */
function whereInJson(text: string, message: string): string {
  const located = message.replace(/in JSON at position (\d+).*/, (_, at) => `on line ${lineAt(text, Number(at))}`);
  return located.replace(/\s+/g, ' ');
}
